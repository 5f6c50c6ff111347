package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.Vec3;
import dev.clu.cloth.scene.World;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A scene in the form that kernels/cloth/physics.cl takes. Which features it has are build options;
 * its size and its numbers are arguments, so scenes with the same features share a program.
 */
final class Physics {
  /** The size of the kernels' struct {@code Physics}. */
  private static final int FLOATS = 21;

  private final Workspace workspace;
  private final Layout layout;
  private final Map<String, Integer> features;
  private final CLBuffer<float[]> constants;
  private final @Nullable CLBuffer<float[]> mobility;

  Physics(Workspace workspace, Scene scene, Layout layout) {
    this.workspace = workspace;
    this.layout = layout;
    World world = scene.world();
    boolean pinned = !scene.sheet().pins().isEmpty();
    features =
        Map.of(
            "HAS_PINS", pinned ? 1 : 0,
            "HAS_SPHERE", world.sphere() != null ? 1 : 0,
            "HAS_FLOOR", world.floor() != null ? 1 : 0,
            "SOLID_CONTACT", world.contact() instanceof World.Solid ? 1 : 0);
    constants = workspace.floats(pack(scene));
    mobility = pinned ? workspace.floats(layout.mobility(scene.sheet().pins())) : null;
  }

  private static float[] pack(Scene scene) {
    FloatBuffer struct = FloatBuffer.allocate(FLOATS);
    Material material = scene.material();
    for (Spring spring : List.of(material.stretch(), material.shear(), material.bend())) {
      struct.put((float) spring.stiffness()).put((float) spring.rate());
      struct.put((float) spring.damping());
    }
    World world = scene.world();
    double step = scene.timing().step();
    struct.put(world.gravity().toFloats()).put((float) step).put((float) (1 / step));
    struct.put((float) Math.exp(-world.drag() * step));
    World.Sphere sphere = world.sphere() != null ? world.sphere() : new World.Sphere(Vec3.ZERO, 0);
    struct.put(sphere.centre().toFloats()).put((float) sphere.radius());
    struct.put(world.floor() != null ? (float) world.floor().height() : 0);
    struct.put(world.contact() instanceof World.Solid solid ? (float) solid.friction() : 0);
    return struct.array();
  }

  /** Builds the stepping kernel {@code name}, from the file of that name. */
  CLKernel kernel(String name, Map<String, Integer> tuning) {
    Map<String, Integer> defines = new HashMap<>(features);
    defines.putAll(tuning);
    return workspace.kernel(workspace.build("cloth/" + name + ".cl", defines), name);
  }

  /** Queues a stepping kernel with the arguments that they all start with, then its own. */
  void launch(
      CLKernel kernel, CLRange range, CLBuffer<float[]> from, CLBuffer<float[]> to, Object... own) {
    @Nullable Object[] shared = {from, to, layout.size(), layout.pitch(), constants, mobility};
    @Nullable Object[] arguments = Arrays.copyOf(shared, shared.length + own.length);
    System.arraycopy(own, 0, arguments, shared.length, own.length);
    workspace.launch(kernel, range, arguments);
  }
}
