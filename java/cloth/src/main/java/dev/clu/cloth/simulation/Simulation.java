package dev.clu.cloth.simulation;

import static java.util.Objects.requireNonNull;

import dev.clu.CLBuffer;
import dev.clu.CLU;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.TriangleTree;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Incident;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.spi.Solver;
import dev.clu.cloth.spi.Surroundings;
import dev.clu.cloth.woven.WovenSolver;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A scene in motion.
 *
 * <pre>{@code
 * try (Simulation simulation = Simulation.start(clu, Scene.of(cloth).withColliders(ball))) {
 *   simulation.move(ball, Pose.shifted(0, 0, 0.01));
 *   simulation.step(1.0 / 60);
 *   float[] positions = simulation.getPositions(cloth);
 * }
 * }</pre>
 *
 * <p>What is moved between two steps travels there evenly during the next, so it pushes and drags
 * the cloth on its way. Cloths, pins and colliders are named by the very objects that are in the
 * scene; any other is an {@link IllegalArgumentException}.
 *
 * <p>It borrows its {@link CLU}, and queues all work on the default queue. Not thread-safe. Its
 * creator closes it; use after that is an {@link IllegalStateException}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class Simulation implements AutoCloseable {
  /** Any shorter time counts as none, since a move in it would have no sensible speed. */
  private static final double SHORTEST_STEP = 1e-7;

  private static final double FARTHEST_PULL = 1e5;

  private final Scene scene;
  private final Workspace workspace;
  private final Solver solver;

  /** The place of each cloth, pin and collider in its list. */
  private final IdentityHashMap<Object, Integer> indexes = new IdentityHashMap<>();

  private final List<Output> outputs = new ArrayList<>();
  private final List<Carrier> carriers = new ArrayList<>();
  private final List<Solid> solids;
  private final List<Pose> poses;
  private @Nullable Wind wind;
  private @Nullable Vec3 hand;
  private Surroundings reached;
  private double time;
  private boolean isClosed;

  private Simulation(Workspace workspace, Scene scene, Solver solver) {
    this.scene = scene;
    this.workspace = workspace;
    this.solver = solver;
    for (List<?> list : List.of(scene.cloths(), scene.pins(), scene.colliders())) {
      IntStream.range(0, list.size()).forEach(index -> indexes.put(list.get(index), index));
    }
    scene
        .cloths()
        .forEach(cloth -> outputs.add(new Output(workspace, solver, indexOf(cloth), cloth.rest())));
    Map<TriangleMesh, TriangleTree> trees = new HashMap<>();
    for (Pin pin : scene.pins()) {
      int collider = pin.follows() == null ? -1 : indexOf(pin.follows());
      carriers.add(
          new Carrier(pin, collider, mesh -> trees.computeIfAbsent(mesh, TriangleTree::new)));
    }
    solids = new ArrayList<>(scene.colliders().stream().map(Collider::solid).toList());
    poses = new ArrayList<>(Collections.nCopies(solids.size(), Pose.START));
    wind = scene.wind();
    reached = surroundings();
  }

  /**
   * Starts a scene on the built-in solver.
   *
   * @throws dev.clu.CLException if the device has no room for it
   */
  public static Simulation start(CLU clu, Scene scene) {
    return start(clu, scene, builtInSolver());
  }

  /** Returns the maker of the built-in solver, for another solver that builds on it. */
  public static Solver.Factory builtInSolver() {
    return WovenSolver::start;
  }

  /** Starts a scene on another solver. */
  public static Simulation start(CLU clu, Scene scene, Solver.Factory factory) {
    Solver solver = factory.start(requireNonNull(clu, "clu"), requireNonNull(scene, "scene"));
    try {
      return Workspace.fill(Device.of(clu), workspace -> new Simulation(workspace, scene, solver));
    } catch (RuntimeException | OutOfMemoryError e) {
      solver.close();
      throw e;
    }
  }

  /**
   * Queues so many seconds, in as many short steps as the cloth needs. It returns before the device
   * has finished them, unless the scene has self-collision, seams, or a collider other than a
   * plane.
   *
   * @throws IllegalArgumentException if the time is negative or not finite, or would take over a
   *     million such steps
   * @throws IllegalStateException if the cloth touches in more places than can be listed
   */
  public void step(double seconds) {
    requireOpen();
    if (!(seconds >= 0 && Double.isFinite(seconds))) {
      throw new IllegalArgumentException("seconds must be finite and 0 or more, but is " + seconds);
    } else if (seconds >= SHORTEST_STEP) {
      Surroundings next = surroundings();
      solver.advance(seconds, reached, next);
      reached = next;
      time += seconds;
      outputs.forEach(Output::outdate);
    }
  }

  /** Has a collider reach {@code pose} at the end of the next step, turning the shorter way. */
  public void move(Collider collider, Pose pose) {
    poses.set(indexOf(collider), requireNonNull(pose, "pose"));
  }

  /**
   * Has a pin's vertices reach {@code pose} at the end of the next step, each in a straight line.
   *
   * @throws IllegalArgumentException if it follows a collider
   */
  public void move(Pin pin, Pose pose) {
    Carrier carrier = carriers.get(indexOf(pin));
    if (carrier.followsCollider()) {
      throw new IllegalArgumentException("this pin follows a collider; move that instead");
    }
    carrier.pose = requireNonNull(pose, "pose");
  }

  /**
   * Has a mesh collider's vertices reach these x, y and z at the end of the next step, as after
   * skinning. Its pose is applied to them.
   *
   * @throws IllegalArgumentException if it is no mesh, or these are not three finite numbers for
   *     each of its vertices
   */
  public void setVertices(Collider collider, float[] positions) {
    int index = indexOf(collider);
    if (!(collider.solid() instanceof Solid.Body body)) {
      throw new IllegalArgumentException("only a mesh collider has vertices");
    }
    solids.set(index, new Solid.Body(body.mesh().withVertices(positions)));
  }

  /** Changes the wind from the next step on; null leaves out the air's pressure. */
  public void setWind(@Nullable Wind other) {
    requireOpen();
    wind = other;
  }

  /** Goes on with another fabric in a cloth. This takes nearly as long as a start does. */
  public void setFabric(Cloth cloth, Fabric fabric) {
    solver.setFabric(indexOf(cloth), requireNonNull(fabric, "fabric"));
  }

  /**
   * Pulls the cloth as a hand would. The first point is where the next step takes hold of it, later
   * ones are where to, and null lets go.
   */
  public void pull(@Nullable Vec3 point) {
    requireOpen();
    if (point != null && !(point.length() <= FARTHEST_PULL)) {
      throw new IllegalArgumentException(
          "point must be within 100 km of the origin, but is " + point);
    }
    hand = point;
  }

  /**
   * Waits for the queued steps, and returns x, y and z of each of a cloth's vertices.
   *
   * @throws IllegalStateException if the cloth has blown up, as it may under an absurd speed
   */
  public float[] getPositions(Cloth cloth) {
    return readFinite(getPositionBuffer(cloth));
  }

  private static float[] readFinite(CLBuffer<float[]> buffer) {
    float[] values = buffer.read();
    for (float coordinate : values) {
      if (!Float.isFinite(coordinate)) {
        throw new IllegalStateException(
            "the cloth blew up; a speed or a force is far too large for it");
      }
    }
    return values;
  }

  /**
   * Waits for the queued steps, and returns a unit vector for each vertex, on the side from which
   * its triangles run anticlockwise.
   *
   * @throws IllegalStateException if the cloth has blown up
   */
  public float[] getNormals(Cloth cloth) {
    return readFinite(getNormalBuffer(cloth));
  }

  /**
   * Waits for the queued steps, and returns the three vertices of each triangle that hasn't torn.
   * Until one does, that is the {@link TriangleMesh#corners} of the cloth's mesh.
   */
  public int[] getCorners(Cloth cloth) {
    BitSet torn = solver.getTornTriangles(indexOf(cloth));
    return IntStream.range(0, 3 * cloth.rest().triangleCount())
        .filter(corner -> !torn.get(corner / 3))
        .map(cloth.rest()::at)
        .toArray();
  }

  /**
   * Queues the update of a buffer with {@link #getPositions}, and returns it without waiting. It is
   * always the same buffer, which the caller must not close, and only this call updates it.
   */
  public CLBuffer<float[]> getPositionBuffer(Cloth cloth) {
    return outputs.get(indexOf(cloth)).positions();
  }

  /** Does {@link #getPositionBuffer} for the {@linkplain #getNormals normals}. */
  public CLBuffer<float[]> getNormalBuffer(Cloth cloth) {
    return outputs.get(indexOf(cloth)).normals();
  }

  /**
   * Waits for the queued steps, and returns where contact has had to give way since the start.
   * There is at most one incident of each kind for each cloth.
   */
  public List<Incident> getIncidents() {
    requireOpen();
    return solver.getIncidents();
  }

  /** Returns the scene that it started from. */
  public Scene getScene() {
    return scene;
  }

  /** Returns the seconds that have been queued since the start. */
  public double getTime() {
    return time;
  }

  /** Returns about the longest of the short steps that its solver takes, in seconds. */
  public double getLongestStep() {
    requireOpen();
    return solver.getLongestStep();
  }

  /** Releases what it has on the device, and leaves the CLU open. */
  @Override
  public void close() {
    if (!isClosed) {
      isClosed = true;
      workspace.close();
      solver.close();
    }
  }

  private Surroundings surroundings() {
    List<Vec3> pinned =
        carriers.stream().flatMap(carrier -> carrier.places(solids, poses)).toList();
    return new Surroundings(solids, poses, pinned, wind, hand);
  }

  private int indexOf(Object member) {
    requireOpen();
    Integer index = indexes.get(requireNonNull(member));
    if (index == null) {
      throw new IllegalArgumentException(
          "this "
              + member.getClass().getSimpleName()
              + " is not the very object that is in the scene");
    }
    return index;
  }

  private void requireOpen() {
    if (isClosed) {
      throw new IllegalStateException("the simulation has been closed");
    }
  }
}
