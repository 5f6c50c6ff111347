package dev.clu.cloth.woven;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.particles.Grab;
import dev.clu.cloth.particles.Layout;
import dev.clu.cloth.particles.WindEffect;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that is worked out once for a stride: tears, the wind, the hand, bending and colliders. */
final class Strides implements AutoCloseable {
  /** The longest for any cloth, in seconds. Longer ones make falls and contacts inaccurate. */
  static final double LONGEST = 1.0 / 720;

  final Anchors anchors;
  final Colliders colliders;
  final Sewing sewing;
  final @Nullable Tearing tearing;

  private final Workspace workspace;
  private final Scene scene;
  private final Assembly assembly;
  private final WovenState state;
  private final CLBuffer<float[]> crushes;
  private final CLBuffer<float[]> bendForces;
  private final CLKernel bend;
  private final CLKernel prepare;
  private @Nullable WindEffect air;
  private @Nullable Grab grab;

  Strides(
      Workspace workspace, Scene scene, Assembly assembly, WovenState state, Incidents incidents) {
    this.workspace = workspace;
    this.scene = scene;
    this.assembly = assembly;
    this.state = state;
    crushes = incidents.crushes;
    anchors = new Anchors(workspace, assembly);
    colliders = new Colliders(workspace, scene.colliders(), assembly);
    sewing = new Sewing(assembly);
    boolean tears = scene.cloths().stream().anyMatch(cloth -> Double.isFinite(cloth.tearStrain()));
    tearing = tears ? new Tearing(workspace, assembly) : null;
    bendForces = workspace.floats(4L * Bending.PATCH * assembly.triangles);
    Map<String, Integer> tuning = Map.of("BATCH", workspace.device().batch());
    bend = workspace.kernel("woven/stride.cl", "bend", tuning);
    prepare = workspace.kernel("woven/stride.cl", "prepare", tuning);
  }

  /** Returns the longest that the fabrics and the wind allow. */
  double longest(Elements elements, @Nullable Wind wind) {
    double longest = LONGEST;
    if (wind != null) {
      longest = Math.min(longest, WindEffect.longestStep(wind, assembly.finestSpacing()));
    }
    return Math.min(longest, Math.max(elements.longestStride, elements.longestStep));
  }

  /** Takes hold of the cloth, moves the hand, or with null lets go. */
  void hold(@Nullable Vec3 hand) {
    if (hand == null) {
      releaseGrab();
    } else if (grab == null) {
      float[] positions = state.layout().read(state.particles(), Layout.Field.POSITION);
      grab =
          new Grab(
              workspace.device(), state, positions, hand, assembly.start.bounds().longestSide());
    } else {
      grab.moveTo(hand);
    }
  }

  /**
   * Queues all that changes slowly, for a stride that begins so long after an advance at {@code
   * time}.
   */
  void begin(
      Elements elements,
      double time,
      double begin,
      double stride,
      double tetherScale,
      @Nullable Wind wind) {
    if (tearing != null) {
      tearing.tear(state, elements);
    }
    if (wind != null) {
      air = air != null ? air : new WindEffect(workspace, state);
      for (int i = 0; i < assembly.parts.size(); i++) {
        Assembly.Part part = assembly.parts.get(i);
        air.blow(
            wind,
            time + begin,
            stride,
            part.firstParticle(),
            part.particles(),
            elements.fabrics.get(i).density());
      }
    }
    if (grab != null) {
      grab.pull(stride);
    }
    workspace.launch(
        bend,
        Workspace.covering(assembly.triangles),
        state.particles(),
        state.layout(),
        (float) stride,
        assembly.triangles,
        elements.patchParticles,
        elements.patches,
        elements.responses,
        elements.neighbours,
        tearing == null ? null : tearing.isTorn,
        bendForces);
    workspace.launch(
        prepare,
        state.eachParticle(),
        state.particles(),
        state.layout(),
        (float) begin,
        (float) stride,
        (sewing.isUnderWay(time + begin) ? Vec3.ZERO : scene.gravity()).toFloats(),
        elements.entryStarts,
        elements.entries,
        bendForces,
        elements.responses,
        anchors.ties,
        anchors.tracks,
        (float) tetherScale,
        colliders.count,
        colliders.solids,
        colliders.motions,
        colliders.nodes,
        colliders.corners,
        colliders.vertices,
        state.skins,
        state.depths,
        (float) (time + begin),
        crushes,
        state.strides);
  }

  private void releaseGrab() {
    if (grab != null) {
      grab.close();
      grab = null;
    }
  }

  @Override
  public void close() {
    releaseGrab();
  }
}
