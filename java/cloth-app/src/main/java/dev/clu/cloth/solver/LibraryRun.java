package dev.clu.cloth.solver;

import dev.clu.CLKernel;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Incident;
import dev.clu.cloth.model.Keyframes;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.particles.Particles;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Script;
import dev.clu.cloth.scene.Timing;
import dev.clu.cloth.scene.Track;
import dev.clu.cloth.scene.Woven;
import dev.clu.cloth.simulation.Simulation;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Plays a scene of version 2 through the library's public calls, as any program that embeds it
 * would.
 */
final class LibraryRun implements Run {
  private final Workspace workspace;
  private final Script script;
  private final List<Cloth> cloths;

  /** Each cloth in the layout that the kernels for drawing read; made at first use. */
  private final Map<Integer, State> drawn = new HashMap<>();

  private final Set<Map.Entry<Incident.Kind, Integer>> reported = new HashSet<>();

  private SceneSpec scene;
  private Simulation simulation;
  private Timing timing;
  private @Nullable CLKernel unpack;
  private boolean isGrabbed;
  private long steps;

  LibraryRun(Workspace workspace, SceneSpec scene, Script script) {
    this.workspace = workspace;
    this.scene = scene;
    this.script = script;
    cloths = script.start().cloths();
    simulation = start();
    try {
      timing = timingOf(simulation);
    } catch (Failure e) {
      simulation.close();
      throw e;
    }
  }

  private Simulation start() {
    try {
      return Simulation.start(device().clu(), script.start());
    } catch (IllegalStateException | IllegalArgumentException e) {
      throw new Failure("the scene can't start: " + e.getMessage());
    }
  }

  /** Makes a call that the library may refuse, and tells the user in which frame it did. */
  private void inFrame(Runnable call) {
    try {
      call.run();
    } catch (IllegalStateException | IllegalArgumentException e) {
      throw new Failure("in frame " + frame() + ", " + e.getMessage());
    }
  }

  private static Timing timingOf(Simulation simulation) {
    // The allowance keeps rounding from adding a step.
    return Timing.within(simulation.getLongestStep() * (1 + 1e-9));
  }

  @Override
  public void reset() {
    Simulation fresh = start();
    simulation.close();
    simulation = fresh;
    reported.clear();
    isGrabbed = false;
    steps = 0;
    tune(cloths.get(0).fabric(), scene);
  }

  @Override
  public void change(Material material, @Nullable Wind wind) {
    SceneSpec changed = scene.with(material, wind);
    tune(fabricOf(scene), changed);
    scene = changed;
  }

  private void tune(Fabric present, SceneSpec wanted) {
    simulation.setWind(wanted.world().wind());
    if (!present.equals(fabricOf(wanted))) {
      inFrame(() -> simulation.setFabric(cloths.get(0), fabricOf(wanted)));
    }
    Timing other = timingOf(simulation);
    steps = steps * other.stepsPerFrame() / timing.stepsPerFrame();
    timing = other;
  }

  private static Fabric fabricOf(SceneSpec scene) {
    return ((Woven) scene.cloth().material()).fabric();
  }

  @Override
  public void step(int count) {
    // Tracks are curves, and the library moves things in straight lines, so no call passes the end
    // of a frame.
    for (long end = steps + count; steps < end; ) {
      int part = (int) Math.min(end - steps, stepsLeftInFrame());
      steps += part;
      inFrame(this::followTracks);
      inFrame(() -> simulation.step(part * timing.step()));
    }
  }

  private void followTracks() {
    for (int i = 0; i < script.colliders().size(); i++) {
      Collider collider = script.start().colliders().get(i);
      Track track = script.colliders().get(i);
      if (track.keys() != null) {
        simulation.move(collider, track.keys().at(seconds()));
      }
      if (track.vertices() != null) {
        simulation.setVertices(collider, track.vertices().apply(seconds()));
      }
    }
    for (int i = 0; i < script.pins().size(); i++) {
      Keyframes keys = script.pins().get(i).keys();
      if (keys != null) {
        simulation.move(script.start().pins().get(i), keys.at(seconds()));
      }
    }
  }

  @Override
  public void requireFinite() {
    try {
      cloths.forEach(simulation::getPositions);
    } catch (IllegalStateException e) {
      throw new Failure(
          "in frame " + frame() + ", " + e.getMessage() + "; check the scene's units");
    }
  }

  @Override
  public List<String> takeWarnings() {
    List<String> warnings = new ArrayList<>();
    for (Incident incident : simulation.getIncidents()) {
      if (reported.add(Map.entry(incident.kind(), incident.cloth()))) {
        String name = cloths.size() > 1 ? script.names().get(incident.cloth()) : "the cloth";
        warnings.add(name + " " + incident.describe());
      }
    }
    return warnings;
  }

  @Override
  public void grab(Vec3 point) {
    // The library takes hold at the point that it has when it next steps, which a drag would
    // replace.
    simulation.pull(point);
    isGrabbed = true;
    step(1);
  }

  @Override
  public void pullTo(Vec3 point) {
    simulation.pull(isGrabbed ? point : null);
  }

  @Override
  public void releaseGrab() {
    isGrabbed = false;
    simulation.pull(null);
  }

  @Override
  public float[] positions() {
    FloatBuffer all = FloatBuffer.allocate(3 * scene.particles());
    cloths.forEach(cloth -> all.put(simulation.getPositionBuffer(cloth).read()));
    return all.array();
  }

  @Override
  public Particles particles(int cloth) {
    State state =
        drawn.computeIfAbsent(cloth, index -> new State(workspace, scene.cloths().get(index)));
    unpack = unpack != null ? unpack : workspace.kernel("draw/follow.cl", "unpack_positions");
    workspace.launch(
        unpack,
        state.eachParticle(),
        simulation.getPositionBuffer(cloths.get(cloth)),
        state.layout(),
        state.particles());
    return state;
  }

  @Override
  public long steps() {
    return steps;
  }

  @Override
  public Timing timing() {
    return timing;
  }

  @Override
  public SceneSpec scene() {
    return scene;
  }

  @Override
  public Device device() {
    return workspace.device();
  }

  @Override
  public void close() {
    simulation.close();
    workspace.close();
  }
}
