package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Fans;
import dev.clu.cloth.particles.Layout;
import dev.clu.cloth.particles.Particles;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Shape;
import org.jspecify.annotations.Nullable;

/**
 * The cloth's state on the device, which survives a change of material: its particles,
 * double-buffered, and which of its springs have broken. Other kernels may read it between steps.
 */
public final class State implements Particles {
  private final Workspace workspace;
  private final ClothSpec cloth;
  private final Layout layout;
  private final @Nullable CLBuffer<int[]> fans;
  final @Nullable CLBuffer<float[]> mobility;
  private CLBuffer<float[]> current;
  private CLBuffer<float[]> spare;
  private @Nullable CLBuffer<float[]> intact;

  State(Workspace workspace, ClothSpec cloth) {
    this.workspace = workspace;
    this.cloth = cloth;
    Shape shape = cloth.shape();
    layout = shape.layout();
    current = workspace.floats(layout.stateFloats());
    spare = workspace.floats(layout.stateFloats());
    mobility = shape.pins().isEmpty() ? null : workspace.floats(layout.mobility(shape.pins()));
    fans =
        shape instanceof Garment garment
            ? workspace.ints(Fans.of(garment.model().surface()))
            : null;
    reset();
  }

  void reset() {
    layout.write(cloth.shape()::start, particle -> cloth.velocity(), current);
    restoreSprings();
  }

  private void restoreSprings() {
    if (intact != null) {
      intact.fill(new float[] {1});
    }
  }

  /** Returns the kernels' {@code intact}, which is made at first use; null if nothing tears. */
  @Nullable CLBuffer<float[]> intact(long springs) {
    if (intact == null && cloth.tears()) {
      intact = workspace.floats(springs);
      restoreSprings();
    }
    return intact;
  }

  /** Takes up to so many steps, and returns how many it took. */
  int pass(Stepper stepper, int wanted) {
    int steps = stepper.pass(current, spare, wanted);
    CLBuffer<float[]> stepped = spare;
    spare = current;
    current = stepped;
    return steps;
  }

  @Override
  public CLBuffer<float[]> particles() {
    return current;
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public @Nullable CLBuffer<int[]> fans() {
    return fans;
  }

  @Override
  public float tornLength() {
    // A mesh's edges differ in length, so only one that is far above the typical length counts as
    // torn.
    double longest = cloth.shape().spacing() * (fans == null ? 1 : 4);
    return (float) (longest * (1 + cloth.tearStrain()));
  }
}
