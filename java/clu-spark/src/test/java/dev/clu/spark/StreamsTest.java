package dev.clu.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.clu.CLDevice;
import dev.clu.stream.CLLambdaException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Streams on two executors, to which Spark assigns their devices. */
@Timeout(300)
class StreamsTest {
  record Trade(int account, float price, long shares) implements Serializable {}

  record Turnover(int account, double value) implements Serializable {}

  /** The function x -> a x + b. Composing these doesn't commute. */
  record Line(long a, long b) implements Serializable {
    Line then(Line next) {
      return new Line(a * next.a, b * next.a + next.b);
    }
  }

  private static SparkSession session;
  private static JavaSparkContext spark;

  @BeforeAll
  static void startCluster() {
    session =
        Cluster.start(
            2,
            1,
            Map.of(
                "spark.clu.batchBytes", "16000",
                "spark.resources.discoveryPlugin", CLDiscovery.class.getName(),
                "spark.worker.resource.opencl.amount", "1",
                "spark.executor.resource.opencl.amount", "1",
                "spark.task.resource.opencl.amount", "1",
                // A task that ignored its assignment would find no device.
                "spark.executorEnv.CLU_DEVICE", "nonesuch"));
    spark = JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  @AfterAll
  static void stopCluster() {
    session.stop();
  }

  private static JavaRDD<Integer> numbers(int count, int partitions) {
    return spark.parallelize(IntStream.range(0, count).boxed().toList(), partitions);
  }

  @Test
  void numbersGiveWhatPlainSparkGives() {
    // The filter leaves nothing of the first batches, and of the short RDD most partitions are
    // empty.
    for (JavaRDD<Integer> rdd : List.of(numbers(50_001, 3), numbers(2, 5).map(i -> i + 9000))) {
      assertThat(
              CLSpark.map(
                      rdd,
                      Integer.class,
                      Float.class,
                      s -> s.filter(i -> i >= 9000).map(i -> i * 0.3f + 1))
                  .collect())
          .isEqualTo(rdd.filter(i -> i >= 9000).map(i -> i * 0.3f + 1).collect());
    }
  }

  private static <T> void assertComesBack(Class<T> type, List<T> values) {
    assertThat(CLSpark.map(spark.parallelize(values, 1), type, type, s -> s).collect())
        .isEqualTo(values);
  }

  @Test
  void everyKindOfNumberComesBack() {
    assertComesBack(Byte.class, List.of((byte) -3, (byte) 7));
    assertComesBack(Short.class, List.of((short) -300, (short) 7));
    assertComesBack(Long.class, List.of(Long.MIN_VALUE, 7L));
    assertComesBack(Float.class, List.of(Float.NaN, -0f));
    assertComesBack(Double.class, List.of(1e300, 7.0));
  }

  @Test
  void aBatchHasABoundedSize() {
    assertThat(
            CLSpark.map(
                    numbers(5000, 1), Integer.class, Long.class, s -> s.limit(1).map(i -> (long) i))
                .collect())
        .containsExactly(0L, 2000L, 4000L);
  }

  @Test
  void aReductionKeepsItsOrder() {
    JavaRDD<Line> lines = numbers(10_000, 7).map(i -> new Line(2 * i + 1, i));
    assertThat(CLSpark.reduce(lines, Line.class, s -> s, new Line(1, 0), Line::then))
        .isEqualTo(lines.collect().stream().reduce(Line::then).orElseThrow());
  }

  private static Dataset<Row> trades(String price) {
    return session
        .range(0, 5000, 1, 3)
        .selectExpr("'x' AS note", "id AS shares", price + " AS Price", "int(id % 7) AS account");
  }

  private static Dataset<Row> turnovers(Dataset<Row> trades) {
    return CLSpark.map(
        trades,
        Trade.class,
        Turnover.class,
        s ->
            s.filter(t -> t.account() > 2)
                .map(t -> new Turnover(t.account(), (double) t.price() * t.shares())));
  }

  @Test
  void columnsGiveWhatSqlGives() {
    Dataset<Row> trades = trades("float(id / 3)");
    Dataset<Row> result = turnovers(trades);
    assertThat(result.schema().simpleString()).isEqualTo("struct<account:int,value:double>");
    assertThat(result.collectAsList())
        .isEqualTo(
            trades
                .where("account > 2")
                .selectExpr("account", "double(price) * shares")
                .collectAsList());
  }

  @Test
  void aBadColumnIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> turnovers(trades("double(id)")))
        .withMessageStartingWith("the column 'price' is of type double, but Trade takes float");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> turnovers(trades("float(id)").drop("shares")))
        .withMessageStartingWith("Trade needs the column 'shares'");
    assertThatThrownBy(() -> turnovers(trades("float(nullif(id, 4321))")).collectAsList())
        .hasMessageContaining("the column 'price' has a null");
  }

  @Test
  void aNullElementIsNamed() {
    JavaRDD<Integer> rdd = spark.parallelize(Arrays.asList(1, 2, 3, null), 2);
    assertThatThrownBy(() -> CLSpark.map(rdd, Integer.class, Integer.class, s -> s).count())
        .hasMessageContaining("element 1 of partition 1 is null");
  }

  @Test
  void whatNoDeviceCanRunIsRefusedOnTheDriver() {
    assertThatThrownBy(
            () ->
                CLSpark.map(
                    numbers(1, 1),
                    Integer.class,
                    Integer.class,
                    s -> s.map(i -> String.valueOf(i).length())))
        .isInstanceOf(CLLambdaException.class)
        .hasMessageContaining("StreamsTest.java");
    assertThatThrownBy(
            () ->
                CLSpark.reduce(
                    numbers(1, 1), Integer.class, s -> s, 0, (a, b) -> List.of(a, b).size()))
        .isInstanceOf(CLLambdaException.class);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> CLSpark.map(spark.parallelize(List.of("a")), String.class, String.class, s -> s))
        .withMessageEndingWith("but is java.lang.String");
  }

  @Test
  void eachTaskUsesTheDeviceThatItWasAssigned() {
    assertThat(
            numbers(4, 4)
                .map(
                    i ->
                        CLDevice.find(
                                TaskContext.get().resourcesJMap().get("opencl").addresses()[0])
                            .equals(CLTask.current().getCLU().getDevice()))
                .collect())
        .containsOnly(true);
  }

  @Test
  void anExecutorThatIsKilledInMidJobChangesNoResult(@TempDir Path folder) throws Exception {
    String victim = folder.resolve("victim").toString();
    JavaRDD<Integer> rdd = numbers(40_000, 4);
    JavaRDD<Long> squares =
        CLSpark.map(rdd, Integer.class, Long.class, s -> s.map(i -> (long) i * i))
            .map(
                square -> {
                  if (square == 15_000L * 15_000 && !Files.exists(Path.of(victim))) {
                    Files.writeString(
                        Path.of(victim), String.valueOf(ProcessHandle.current().pid()));
                    Runtime.getRuntime().halt(9);
                  }
                  return square;
                });
    assertThat(squares.collect()).isEqualTo(rdd.map(i -> (long) i * i).collect());
    assertThat(ProcessHandle.of(Long.parseLong(Files.readString(Path.of(victim))))).isEmpty();
  }
}
