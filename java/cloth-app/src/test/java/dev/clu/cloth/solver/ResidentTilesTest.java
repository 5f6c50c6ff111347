package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLDevice;
import dev.clu.CLSpan;
import dev.clu.CLTrace;
import dev.clu.cloth.Child;
import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.scene.SceneSpec;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tiles that wait for each other, and what happens when the device can't run them all at once. */
class ResidentTilesTest {
  /** Takes two passes, checks them against {@code TILE}, and counts the launches of each kernel. */
  private static Map<String, Long> launchesAt(int size) {
    Device device = TestDevice.get();
    SceneSpec scene = TestScenes.builtIn("drape", size);
    Map<String, Long> launches = new TreeMap<>();
    try (SpringSolver resident = new SpringSolver(device, scene, StepKernel.RESIDENT);
        SpringSolver tiled = new SpringSolver(device, scene, StepKernel.TILE)) {
      try (CLTrace trace = device.clu().trace()) {
        resident.step(17);
        resident.step(16);
        resident.finish();
        trace.getRows().stream()
            .filter(row -> row.kind() == CLSpan.Kind.KERNEL)
            .forEach(row -> launches.put(row.name(), row.count()));
      }
      tiled.step(33);
      assertThat(resident.positions()).isEqualTo(tiled.positions());
      assertThat(resident.velocities()).isEqualTo(tiled.velocities());
    }
    return launches;
  }

  /** Steps nine tiles, of which those at the far edges are partly empty. */
  public static void main(String[] args) {
    System.out.println(launchesAt(70));
  }

  @Test
  void tilesTradeTheirBordersAndCorners(@TempDir Path folder) throws Exception {
    CLDevice device = TestDevice.get().info();
    assumeTrue(
        device.getComputeUnits() >= 9 || device.getPlatform().getName().startsWith("Portable"),
        "the device can't run nine groups at once");
    ProcessBuilder child = new ProcessBuilder(Child.command(ResidentTilesTest.class));
    child.environment().put("POCL_CPU_MAX_CU_COUNT", "9");
    assertThat(Child.output(child.directory(folder.toFile()).redirectErrorStream(true).start(), 0))
        .contains("{step_resident=2}");
  }

  @Test
  void aGridThatIsTooLargeIsTriedOnceAndThenTiled() {
    int units = TestDevice.get().info().getComputeUnits();
    assertThat(launchesAt(32 * (int) Math.ceil(Math.sqrt(8.0 * units))))
        .containsEntry("step_resident", 1L)
        .containsKey("step_tile");
  }
}
