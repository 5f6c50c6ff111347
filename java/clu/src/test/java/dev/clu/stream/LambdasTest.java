package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.OnDevice;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What lambdas may capture and call, and how they fail. */
class LambdasTest extends OnDevice {
  private static final long[] POWERS = {1, 10, 100, 1000};

  interface Curve extends Serializable {
    float at(float x);

    default float slope(float x) {
      return at(x + 1) - at(x);
    }
  }

  record Line(float rise, float base) implements CLFunction<Integer, Float> {
    @Override
    public Float apply(Integer x) {
      return rise * x + base;
    }
  }

  record Table(int[] cells, int width) {
    int at(int row, int column) {
      return cells[row * width + column];
    }
  }

  private void assertAsOnTheHost(CLFunction<Integer, Float> function) {
    assertThat(CLStream.range(clu, 4).map(function).toArray(CLType.FLOAT))
        .containsExactly(IntStream.range(0, 4).boxed().map(function).toArray(Float[]::new));
  }

  @Test
  void everyKindOfValueIsCaptured() {
    boolean truth = Boolean.parseBoolean("true");
    char letter = "\uffee".charAt(0);
    byte small = Byte.parseByte("-3");
    Long boxed = 1L << 40;
    Table table = new Table(new int[] {1, 2, 3, 4, 5, 6, 7, 8}, 2);
    Line[] lines = {new Line(1, 2), new Line(3, 4)};
    boolean[] flags = {true, false, false, true};
    assertAsOnTheHost(i -> truth && flags[i] ? letter + small : (float) (boxed >> i));
    assertAsOnTheHost(i -> table.at(i, 1) * lines[i & 1].apply(i) + POWERS[i]);
  }

  @Test
  void recordsLambdasAndMethodReferencesAreFunctions() {
    Line line = new Line(2, -1);
    Curve square = x -> x * x + line.base();
    assertAsOnTheHost(line);
    assertAsOnTheHost(line::apply);
    assertAsOnTheHost(Integer::floatValue);
    assertAsOnTheHost(i -> square.slope(i));
  }

  record Offset(Line line, long by) {
    Offset(Line line, long by) {
      this.by = by;
      this.line = line;
    }
  }

  private static float secondOfTwo(Line first, int i) {
    Line[] lines = {new Line(0, 0), new Line(i, 5)};
    lines[0] = first;
    return lines[i & 1].apply(i);
  }

  /** NVIDIA's compiler loses the other members if the first is copied straight from its like. */
  @Test
  void settingTheFirstMemberOfARecordOrAnArrayKeepsTheOthers() {
    Offset[] given = {new Offset(new Line(2, 3), 7)};
    assertAsOnTheHost(
        i -> {
          Offset old = given[0];
          Offset moved = new Offset(old.line(), old.by() + i);
          return moved.line().apply(i) + moved.by();
        });
    assertAsOnTheHost(
        i -> {
          Line[] lines = {given[0].line(), new Line(1, 1)};
          return secondOfTwo(lines[0], i);
        });
  }

  private static float raised(Line line, int times) {
    for (int i = 0; i < times; i++) {
      line = new Line(line.rise(), line.base() + 1);
    }
    return line.base();
  }

  @Test
  void aMethodThatAssignsToItsParameterLeavesTheCallersRecordAlone() {
    assertAsOnTheHost(
        i -> {
          Line line = new Line(i, i);
          return raised(line, i) * 100 + line.base();
        });
  }

  @Test
  void newValuesCauseNoBuild() {
    Plan first = null;
    for (int k = 1; k < 4; k++) {
      int[] weights = new int[k];
      weights[k - 1] = k;
      Line line = new Line(k, 0);
      CLFunction<Integer, Float> function = i -> line.apply(i) * weights[weights.length - 1];
      assertAsOnTheHost(function);
      Chain chain = Chain.from(Step.Kind.RANGE, k, k).then(Step.Kind.MAP, function);
      Plan plan = Run.perform(clu, run -> new Pass(run, chain, Each.STORE).plan);
      first = first == null ? plan : first;
      assertThat(plan).isSameAs(first);
    }
  }

  @Test
  void aCapturedArrayIsReadWhenTheStreamRuns() {
    int[] values = {1};
    CLStream<Integer> stream = CLStream.range(clu, 10).map(i -> values[0]);
    assertThat(stream.sum()).isEqualTo(10);
    values[0] = 2;
    assertThat(stream.sum()).isEqualTo(20);
  }

  /** PoCL's compiler takes these for undefined, with all the code that leads to them. */
  @Test
  void aHugeConstantIsItsOwnRounding() {
    CLFunction<Integer, Integer> function =
        i -> {
          float huge = Math.abs(Math.copySign(Float.MAX_VALUE, (float) i));
          int bits = i != (float) Math.rint(huge) ? 1 : 8;
          bits += i != (float) Math.floor(huge) ? 2 : 16;
          return bits + (i != (float) Math.ceil(huge) ? 4 : 32);
        };
    assertThat(CLStream.range(clu, 3).map(function).toArray(CLType.INT)).containsOnly(7);
  }

  @Test
  void aFunctionOfAConstantNanIsNan() {
    List<CLFunction<Integer, Float>> functions =
        List.of(
            i -> CLMath.exp(i) + CLMath.exp(Float.NaN),
            i -> CLMath.expm1(i) + CLMath.expm1(Float.NaN),
            i -> CLMath.sinh(i) + CLMath.sinh(Float.NaN),
            i -> CLMath.tanh(i) + CLMath.tanh(Float.NaN));
    for (CLFunction<Integer, Float> function : functions) {
      assertThat(CLStream.range(clu, 2).map(function).toArray(CLType.FLOAT))
          .containsOnly(Float.NaN);
    }
  }

  @Test
  void theLesserZeroKeepsItsSignAsAFloat() {
    assumeTrue(clu.supportsDoublePrecision(), "the device has no doubles");
    try (CLList<Float> zeros = CLList.of(clu, new float[] {0f, -0f})) {
      assertThat(zeros.stream().map(x -> (float) Math.min(0.0, x * 1.1)).toArray(CLType.FLOAT))
          .isEqualTo(new float[] {0f, -0f});
    }
  }

  @Test
  void theLesserOfZeroAndAnAbsoluteValueIsZero() {
    try (CLList<Float> list = CLList.of(clu, new float[] {-1, -0f, 2})) {
      assertThat(list.stream().map(x -> Math.min(0f, Math.abs(x))).toArray(CLType.FLOAT))
          .isEqualTo(new float[3]);
    }
  }

  @Test
  void aFaultIsJavasExceptionWithItsLine() {
    int[] values = {1, 2, 3};
    List<CLFunction<Integer, Integer>> faulty =
        List.of(i -> 100 / (i - 3), i -> values[i], i -> Math.floorMod(1, i - 3));
    for (CLFunction<Integer, Integer> function : faulty) {
      Throwable expected = catchThrowable(() -> function.apply(3));
      StackTraceElement own =
          List.of(expected.getStackTrace()).stream()
              .filter(frame -> frame.getClassName().equals(getClass().getName()))
              .findFirst()
              .orElseThrow();
      Throwable actual = catchThrowable(CLStream.range(clu, 4).map(function)::toList);
      assertThat(actual)
          .isExactlyInstanceOf(expected.getClass())
          .hasMessage(expected.getMessage() + ", at LambdasTest.java:" + own.getLineNumber());
      assertThat(actual.getStackTrace()[0].getLineNumber()).isEqualTo(own.getLineNumber());
    }
  }

  @Test
  void noLambdaWritesOutsideItsList() {
    try (CLList<Integer> list = CLList.of(clu, new int[4])) {
      for (long far : new long[] {-1, 4, 1L << 32, Long.MIN_VALUE}) {
        assertThatThrownBy(() -> CLStream.range(clu, 1).forEach(i -> list.set(far, 1)))
            .isInstanceOf(IndexOutOfBoundsException.class)
            .hasMessageStartingWith("Index " + far + " out of bounds for length 4");
      }
      assertThat(list.toArray(CLType.INT)).containsOnly(0);
    }
  }

  @Test
  void aLongLoopIsRightOrIsReported() {
    CLFunction<Integer, Integer> churn =
        seed -> {
          int state = seed;
          for (int round = 0; round < 100_000; round++) {
            state = state * state + round;
          }
          return state;
        };
    CLStream<Integer> stream = CLStream.range(clu, 1).map(churn);
    if (clu.getDevice().hasQuirk("bounded-loops")) {
      assertThatThrownBy(stream::toList).hasMessageContaining("65,535 rounds");
    } else {
      assertThat(stream.sum()).isEqualTo(churn.apply(0));
    }
  }

  @Test
  void aFilterKeepsElementsFromTheLambdasAfterIt() {
    assertThat(CLStream.range(clu, 1000).filter(i -> i != 0).map(i -> 999 / i).sum())
        .isEqualTo(IntStream.range(1, 1000).map(i -> 999 / i).sum());
  }

  @Test
  void threadsShareOnePlanAndKeepTheirOwnValuesAndFaults() throws Exception {
    List<Callable<Void>> tasks =
        IntStream.range(0, 400).<Callable<Void>>mapToObj(k -> () -> sumOver(k % 5)).toList();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    for (Future<Void> outcome : threads.invokeAll(tasks)) {
      outcome.get();
    }
    threads.shutdown();
  }

  private Void sumOver(int divisor) {
    CLStream<Integer> stream = CLStream.range(clu, 70_000).map(i -> 12 / divisor);
    if (divisor == 0) {
      assertThatThrownBy(stream::sum).isInstanceOf(ArithmeticException.class);
    } else {
      assertThat(stream.sum()).isEqualTo(12 / divisor * 70_000);
    }
    return null;
  }

  @Test
  void aStreamOfAClosedCluSaysSo() {
    CLU own = CLU.open();
    CLStream<Integer> stream = CLStream.range(own, 4);
    assertThat(stream.sum()).isEqualTo(6);
    own.close();
    assertThatThrownBy(stream::sum).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void theExplanationReadsAsTheJavaDoes() {
    float limit = Float.parseFloat("2");
    CLFunction<Float, Integer> halvings =
        value -> {
          int count = 0;
          for (float rest = value; rest > limit && count < 9; rest /= 2) {
            count++;
          }
          return count;
        };
    assertThat(CLStream.uniform(clu, 8, 1).map(v -> (float) Math.sqrt(v)).map(halvings).explain())
        .containsPattern("map: Integer, at LambdasTest.java:\\d+")
        .contains("return sqrt(v_);", "while (rest_ > limit_ && count_ < 9) {")
        .doesNotContain("double", "goto");
  }
}
