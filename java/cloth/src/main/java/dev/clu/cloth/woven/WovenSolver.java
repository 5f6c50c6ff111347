package dev.clu.cloth.woven;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLU;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.particles.Grab;
import dev.clu.cloth.particles.Layout;
import dev.clu.cloth.particles.SelfCollision;
import dev.clu.cloth.particles.WindEffect;
import dev.clu.cloth.spi.Solver;
import dev.clu.cloth.spi.Surroundings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The built-in solver. */
public final class WovenSolver implements Solver {
  /**
   * The longest stride for any cloth, in seconds. Longer ones make falls and contacts inaccurate.
   */
  private static final double LONGEST_STRIDE = 1.0 / 720;

  private static final double MAX_STEPS = 1e6;
  private static final int SLICES_PER_GROUP = 16;

  /** The struct {@code Clock} of kernels/woven/step.cl. */
  record Clock(float step, float stepRate, float velocityKept, int particles) {}

  private final Scene scene;
  private final Workspace workspace;
  private final Assembly assembly;
  private final WovenState state;
  private final Anchors anchors;
  private final Colliders colliders;
  private final @Nullable Tearing tearing;
  private final @Nullable SelfCollision selfCollision;
  private final double layerThickness;
  private final CLBuffer<float[]> bendForces;
  private final CLKernel bend;
  private final CLKernel prepare;
  private final CLKernel step;
  private final CLRange stepRange;
  private final CLKernel copyOut;
  private Elements elements;
  private @Nullable WindEffect air;
  private @Nullable Grab grab;
  private double time;

  /** Starts a scene on a CLU that it borrows. */
  public static Solver start(CLU clu, Scene scene) {
    return Workspace.fill(Device.of(clu), workspace -> new WovenSolver(workspace, scene));
  }

  private WovenSolver(Workspace workspace, Scene scene) {
    this.scene = scene;
    this.workspace = workspace;
    assembly = new Assembly(scene);
    state = new WovenState(workspace, assembly);
    anchors = new Anchors(workspace, assembly);
    colliders = new Colliders(workspace, scene.colliders(), assembly);
    boolean tears = scene.cloths().stream().anyMatch(cloth -> Double.isFinite(cloth.tearStrain()));
    tearing = tears ? new Tearing(workspace, assembly) : null;
    bendForces = workspace.floats(4L * Bending.PATCH * assembly.triangles);
    bend = workspace.kernel("woven/stride.cl", "bend");
    prepare = workspace.kernel("woven/stride.cl", "prepare");
    boolean hasVectors = workspace.device().isCpu() && workspace.device().hasNativeVectors();
    step =
        workspace.kernel(
            "woven/step.cl", "take_step", Map.of("WIDTH", hasVectors ? Membrane.SLICE : 1));
    stepRange =
        hasVectors
            ? CLRange.of(Workspace.ceilDiv(assembly.particles, Membrane.SLICE))
                .local(SLICES_PER_GROUP)
                .roundUp()
            : state.eachParticle();
    copyOut = workspace.kernel("woven/output.cl", "copy_positions");
    elements = elementsOf(scene.cloths().stream().map(Cloth::fabric).toList());
    anchors.setFabrics(elements.fabrics);
    layerThickness =
        assembly.largest(
            part -> SelfCollision.layerThickness(part.cloth().thickness(), part.spacing()));
    double[] masses = elements.masses;
    Double friction = scene.layerFriction();
    selfCollision =
        friction == null
            ? null
            : new SelfCollision(
                workspace, state, layerThickness, friction, assembly.start::vertex, i -> masses[i]);
  }

  private Elements elementsOf(List<Fabric> fabrics) {
    return Workspace.fill(workspace.device(), own -> new Elements(own, assembly, fabrics));
  }

  @Override
  public void advance(double seconds, Surroundings from, Surroundings to) {
    if (!(seconds / getLongestStep() <= MAX_STEPS)) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "%.3g s would take %.2g steps, and the limit is a million; use fewer particles, or a"
                  + " heavier or softer fabric",
              seconds,
              seconds / getLongestStep()));
    }
    double tetherScale = anchors.move(from.pinned(), to.pinned(), seconds);
    double longestStride = longestStride(to.wind(), colliders.move(from, to, seconds));
    // The allowance keeps rounding from adding a stride.
    int strides = (int) Math.min(Math.ceil(seconds / longestStride * (1 - 1e-9)), MAX_STEPS);
    double stride = seconds / strides;
    int steps = (int) Math.ceil(stride / elements.longestStep);
    double length = stride / steps;
    hold(to.hand());
    Clock clock =
        new Clock(
            (float) length,
            (float) (1 / length),
            (float) Math.exp(-scene.drag() * length),
            assembly.particles);
    CLU.setKernelArgs(
        step,
        state.ahead,
        state.nextAhead,
        0f,
        clock,
        state.particles(),
        state.layout(),
        state.remainders,
        elements.weaves,
        elements.sliceStarts,
        elements.blocks,
        state.strides);
    for (int i = 0; i < strides; i++) {
      beginStride(i * stride, stride, tetherScale, to.wind());
      for (int j = 0; j < steps; j++) {
        step.setArg(0, state.ahead);
        step.setArg(1, state.nextAhead);
        step.setArg(2, (float) (i * stride + j * length));
        workspace.launch(step, stepRange);
        state.flip();
      }
    }
    time += seconds;
  }

  private double longestStride(@Nullable Wind wind, double colliderSpeed) {
    // A plane stands for a collider only while that has moved little.
    double longest = Math.min(LONGEST_STRIDE, colliders.thinnestMargin / colliderSpeed);
    if (wind != null) {
      longest = Math.min(longest, WindEffect.longestStep(wind, assembly.finestSpacing()));
    }
    if (selfCollision != null) {
      longest = Math.min(longest, SelfCollision.longestStep(layerThickness));
    }
    longest = Math.min(longest, Math.max(elements.longestStride, elements.longestStep));
    // A whole number of the longest steps wastes none.
    double steps = Math.floor(longest / elements.longestStep);
    return steps < 1 ? longest : steps * elements.longestStep;
  }

  private void hold(@Nullable Vec3 hand) {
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

  /** Queues all that changes slowly, for a stride that begins so long after its advance does. */
  private void beginStride(double begin, double stride, double tetherScale, @Nullable Wind wind) {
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
    if (selfCollision != null) {
      selfCollision.repel(stride);
    }
    if (grab != null) {
      grab.effect(stride).launch().accept(time + begin);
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
        scene.gravity().toFloats(),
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
        state.depths,
        state.strides);
  }

  @Override
  public void setFabric(int cloth, Fabric fabric) {
    List<Fabric> fabrics = new ArrayList<>(elements.fabrics);
    fabrics.set(cloth, fabric);
    Elements replacement = elementsOf(fabrics);
    elements.close();
    elements = replacement;
    anchors.setFabrics(fabrics);
  }

  @Override
  public void copyPositions(int cloth, CLBuffer<float[]> positions) {
    Assembly.Part part = assembly.parts.get(cloth);
    workspace.launch(
        copyOut,
        Workspace.covering(part.particles()),
        state.particles(),
        state.layout(),
        part.firstParticle(),
        part.particles(),
        positions);
  }

  @Override
  public double getLongestStep() {
    return Math.min(elements.longestStep, LONGEST_STRIDE);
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
    elements.close();
    workspace.close();
  }
}
