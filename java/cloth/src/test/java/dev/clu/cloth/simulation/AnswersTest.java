package dev.clu.cloth.simulation;

import static dev.clu.cloth.simulation.Cloths.DOWN;
import static dev.clu.cloth.simulation.Cloths.FLOOR;
import static dev.clu.cloth.simulation.Cloths.FRAME;
import static dev.clu.cloth.simulation.Cloths.GRAVITY;
import static dev.clu.cloth.simulation.Cloths.after;
import static dev.clu.cloth.simulation.Cloths.irregular;
import static dev.clu.cloth.simulation.Cloths.start;
import static dev.clu.cloth.simulation.Cloths.worstStrain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cases whose right answers are known. Each prints what it measured. */
@Timeout(300)
class AnswersTest {
  private static final Fabric STRIP = new Fabric(0.15, 2000, 500, 50, 1e-6, 1e-3);
  private static final int COLUMNS = 3;

  /** Returns a strip of square cells from the origin, with its warp along it. */
  private static Cloth strip(Vec3 along, int cells, Fabric fabric) {
    Vec3 across = Vec3.X.times((COLUMNS - 1) * along.length() / cells);
    return Cloth.sheet(Vec3.ZERO, across, along, COLUMNS, cells + 1, fabric);
  }

  private static Pin firstRows(Cloth cloth, int count) {
    return Pin.of(cloth, IntStream.range(0, count).toArray());
  }

  private static double reported(String what, double value) {
    System.out.println(what + ": " + (float) value);
    return value;
  }

  @ParameterizedTest
  @CsvSource({"25, false", "25, true", "200, false"})
  void aHungStripExtendsByItsWeight(int cells, boolean isIrregular) {
    Cloth sheet = strip(DOWN, cells, STRIP);
    Cloth cloth = isIrregular ? irregular(sheet, COLUMNS) : sheet;
    List<Vec3> end = after(0.15, Scene.of(cloth).withPins(firstRows(cloth, COLUMNS)).withDrag(300));
    double exact = STRIP.density() * GRAVITY / (2 * STRIP.warp());
    assertThat(
            reported(
                "extension over exact at " + cells, (-end.get(end.size() - 2).y() - 1) / exact))
        .isCloseTo(1, within(0.05));
  }

  @Test
  void acrossTheGrainItIsTheWeftThatStretches() {
    Cloth cloth = strip(DOWN, 25, STRIP).withGrain(Vec3.X);
    List<Vec3> end = after(0.3, Scene.of(cloth).withPins(firstRows(cloth, COLUMNS)).withDrag(150));
    assertThat(-end.get(end.size() - 2).y() - 1)
        .isCloseTo(STRIP.density() * GRAVITY / (2 * STRIP.weft()), withinPercentage(5));
  }

  @ParameterizedTest
  @ValueSource(ints = {25, 200})
  void aSlackStripHangsAsACatenary(int cells) {
    Cloth flat = strip(Vec3.Z.times(1.2), cells, STRIP);
    // It starts as a V of the same length.
    TriangleMesh bent =
        flat.rest()
            .moved(
                p ->
                    new Vec3(
                        p.x(), (Math.abs(p.z() - 0.6) - 0.6) * Math.sqrt(0.11) / 0.6, p.z() / 1.2));
    Cloth cloth = flat.withStart(bent.positions());
    Pin ends = Pin.where(cloth, p -> p.y() > -1e-6);
    double lowest =
        Bounds.of(after(1.2, Scene.of(cloth).withPins(ends).withDrag(15)).stream()).min().y();
    assertThat(reported("sag at " + cells, -lowest)).isCloseTo(0.292, withinPercentage(2));
  }

  @ParameterizedTest
  @ValueSource(ints = {25, 200})
  void theFreeEndOfALevelStripFallsAsAStoneDoes(int cells) {
    Cloth cloth = strip(Vec3.Z, cells, STRIP);
    List<Vec3> end = after(0.2, Scene.of(cloth).withPins(firstRows(cloth, COLUMNS)).withDrag(0));
    assertThat(reported("fall at " + cells, -end.get(end.size() - 2).y()))
        .isCloseTo(0.196, withinPercentage(5));
  }

  @ParameterizedTest
  @CsvSource({"0.05, false", "0.05, true", "1, false", "1, true"})
  void peircesCantileverDroopsBy41AndAHalfDegrees(double length, boolean isIrregular) {
    int columns = 7;
    double cell = length / 24;
    Fabric fabric =
        new Fabric(0.22, 2017, 2035, 105, 0.22 * GRAVITY * Math.pow(length, 3) / 8, 1e-3);
    Cloth sheet =
        Cloth.sheet(
            Vec3.Z.times(-cell),
            Vec3.X.times((columns - 1) * cell),
            Vec3.Z.times(25 * cell),
            columns,
            26,
            fabric);
    Cloth cloth = isIrregular ? irregular(sheet, columns) : sheet;
    double period = Math.sqrt(length);
    List<Vec3> end =
        after(
            2.2 * period,
            Scene.of(cloth).withPins(firstRows(cloth, 2 * columns)).withDrag(8 / period));
    Vec3 tip = end.get(end.size() - 1 - columns / 2);
    assertThat(
            reported(
                "chord of " + length + " m, irregular " + isIrregular,
                Math.toDegrees(Math.atan2(-tip.y(), tip.z()))))
        .isCloseTo(41.5, within(1.5));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cottonOnTwoPegsHardlyStretchesAtAnyMoment(boolean isIrregular) {
    Cloth sheet = Cloths.square(Vec3.UP, 1, 64);
    Cloth cloth = isIrregular ? irregular(sheet, 64) : sheet;
    double worst = 0;
    try (Simulation simulation = start(Scene.of(cloth).withPins(Pin.of(cloth, 0, 63)))) {
      for (int frame = 0; frame < 75; frame++) {
        simulation.step(FRAME);
        worst = Math.max(worst, worstStrain(cloth, simulation.getPositions(cloth)));
      }
    }
    assertThat(reported("worst strain, irregular " + isIrregular, worst)).isBetween(0.001, 0.05);
  }

  @Test
  void clothThatStandsExactlyUprightFallsOver() {
    Cloth cloth =
        Cloth.sheet(
            new Vec3(0, 0.31, 0), Vec3.X.times(0.3), DOWN.times(0.3), 16, 16, Fabric.COTTON);
    assertThat(Bounds.of(after(1.5, Scene.of(cloth).withColliders(FLOOR)).stream()).max().y())
        .isLessThan(0.1);
  }
}
