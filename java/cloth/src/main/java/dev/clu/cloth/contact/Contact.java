package dev.clu.cloth.contact;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.particles.Particles;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps triangles and edges apart, and seams together. */
public final class Contact {
  /** The share of the stability bound that is left for the pairs. */
  public static final double STABILITY_SHARE = 0.25;

  static final String SEARCH = "contact/search.cl";

  /** The speed in m/s that sets how fast an overlap is eased apart. */
  private static final double EASING_SPEED = 0.3;

  /** What is to be found in {@link #counts}. */
  private static final int PAIRS = 0;

  private static final int DANGERS = 1;
  private static final int COUNTS = 3;

  /** The bits of kernels/contact/tangles.cl. */
  private static final int CROSSES_CLOTH = 1;

  private static final int CROSSES_COLLIDER = 2;

  /** The numbers in the struct {@code Holder} of kernels/contact/pairs.cl. */
  private static final int HOLDER_SIZE = 4;

  /**
   * What a search needs to know about the next span.
   *
   * @param seconds the longest that it may be
   * @param step the length of its steps
   * @param slack how much longer the stitches still are than they will be, in metres
   */
  public record Outlook(double seconds, double step, double slack) {}

  public final Points points;

  /** The particles that cross or touch other cloth at the start. */
  public final BitSet tangled = new BitSet();

  /** Those around where a collider passes through cloth at the start. */
  public final BitSet pierced = new BitSet();

  private final Workspace workspace;
  private final Assembly assembly;
  private final Particles state;
  private final CLBuffer<float[]> depths;
  private final @Nullable CLBuffer<int[]> isTorn;
  private final ObjIntConsumer<Vec3> crushed;
  private final ElementTree tree;
  private final CLBuffer<int[]> tangles;
  private final CLBuffer<int[]> holders;
  private final CLBuffer<int[]> heads;
  private final CLBuffer<int[]> counts;
  private final CLKernel capture;
  private final CLKernel adopt;
  private final CLKernel findPairs;
  private final CLKernel arrange;
  private final CLKernel push;
  private double[] masses = {};

  /** The pairs of the present span, and the room for the next one's. */
  private PairList list;

  private PairList spare;
  private int pairCount;

  /** The step that the present pairs' springs were made for. */
  private double listedStep = 1;

  /**
   * Makes ready for a scene. {@link #restart} must follow.
   *
   * @param depths how far each particle is inside a collider
   * @param isTorn null if nothing tears
   * @param crushed is told the place of each particle for which no room is left
   */
  public Contact(
      Workspace workspace,
      Scene scene,
      Assembly assembly,
      List<Outline> outlines,
      Particles state,
      CLBuffer<float[]> depths,
      @Nullable CLBuffer<int[]> isTorn,
      ObjIntConsumer<Vec3> crushed) {
    this.workspace = workspace;
    this.assembly = assembly;
    this.state = state;
    this.depths = depths;
    this.isTorn = isTorn;
    this.crushed = crushed;
    boolean hasLayers = scene.layerFriction().isPresent();
    Bodies bodies = new Bodies(scene, assembly, outlines);
    ElementTable table = new ElementTable(assembly, bodies, outlines, hasLayers);
    points = new Points(workspace, bodies);
    tree = new ElementTree(workspace, table);
    tangles = workspace.ints(assembly.particles);
    holders = workspace.ints((long) HOLDER_SIZE * state.layout().pitch());
    heads = workspace.ints(assembly.particles);
    counts = workspace.ints(COUNTS);
    capture = workspace.kernel("contact/push.cl", "capture");
    adopt = workspace.kernel("contact/push.cl", "adopt");
    findPairs = workspace.kernel(SEARCH, "find_pairs");
    arrange = workspace.kernel("contact/push.cl", "arrange");
    push = workspace.kernel("contact/push.cl", "push_pairs");
    findTangles(table);
    list = PairList.holding(workspace.device(), 0);
    spare = PairList.holding(workspace.device(), 0);
    workspace.onClose(this::closeLists);
  }

  private void closeLists() {
    list.close();
    spare.close();
  }

  private void findTangles(ElementTable table) {
    tree.fit(points, 0, null);
    workspace.launch(
        workspace.kernel(SEARCH, "find_tangles"),
        Workspace.covering(tree.count),
        points.traits,
        points.starts,
        points.velocities,
        tree.elements,
        tree.count,
        tree.firstElement,
        tree.nodes,
        table.solidEdges,
        table.solidTriangles,
        tangles);
    int[] flags = tangles.read();
    for (int i = 0; i < flags.length; i++) {
      tangled.set(i, (flags[i] & CROSSES_CLOTH) != 0);
      pierced.set(i, (flags[i] & CROSSES_COLLIDER) != 0);
    }
  }

  /** Gives the particles these masses, and lists the pairs where they are now. */
  public void restart(double[] others, CLBuffer<float[]> ahead, Outlook outlook) {
    masses = others;
    int[] packed = new int[(int) holders.getLength()];
    for (int i = 0; i < masses.length; i++) {
      float inverse = assembly.isPinned.get(i) ? 0 : (float) (1 / masses[i]);
      packed[HOLDER_SIZE * i + 2] = Float.floatToRawIntBits(inverse);
      packed[HOLDER_SIZE * i + 3] = Float.floatToRawIntBits(1);
    }
    holders.write(packed);
    relist(ahead, outlook);
  }

  /** Lists the pairs again, for particles that are where the present span began. */
  public void relist(CLBuffer<float[]> ahead, Outlook outlook) {
    workspace.copy(points.starts, points.ends);
    settle(outlook.step, ahead, outlook, false);
  }

  /** Gives a step's kernel the four arguments with which it gathers the present span's pushes. */
  public void connect(CLKernel step, int firstArgument) {
    step.setArg(firstArgument, pairCount > 0 ? holders : null);
    step.setArg(firstArgument + 1, list.entries);
    step.setArg(firstArgument + 2, list.pushes);
    step.setArg(firstArgument + 3, points.velocities);
  }

  /** Queues the pushes of one step, which starts {@code elapsed} after the span's last did. */
  public void push(double elapsed, double step) {
    if (pairCount > 0) {
      workspace.launch(
          push,
          Workspace.covering(pairCount),
          list.pairs,
          list.pushes,
          pairCount,
          points.velocities,
          (float) elapsed,
          (float) step,
          (float) (1 / listedStep));
    }
  }

  /**
   * Ends a span of so many seconds, and waits for the device. It sees to it that nothing has
   * crossed, and lists the pairs for the next span.
   *
   * @param ahead the positions that the next step's forces are measured at
   * @param mayRetreat whether the caller would rather take the span again than have impact zones
   * @return false if it must, after a {@link #relist}
   */
  public boolean settle(
      double seconds, CLBuffer<float[]> ahead, Outlook outlook, boolean mayRetreat) {
    workspace.launch(
        capture,
        state.eachParticle(),
        state.particles(),
        state.layout(),
        points.ends,
        points.velocities);
    int[] found = search(outlook);
    if (found[DANGERS] > 0 && mayRetreat) {
      return false;
    } else if (found[DANGERS] > 0) {
      float[] ends = points.ends.read();
      ImpactZones zones = new ImpactZones(points.starts.read(), ends, masses, assembly.isPinned);
      while (zones.absorb(dangers(found[DANGERS]))) {
        ends = zones.ends();
        points.ends.write(ends);
        workspace.launch(
            adopt,
            state.eachParticle(),
            state.particles(),
            state.layout(),
            ahead,
            points.starts,
            points.ends,
            points.velocities,
            (float) seconds);
        found = search(outlook);
      }
      zones.reportCrushed(ends, assembly.finestSpacing(), crushed);
    }
    PairList filled = spare;
    spare = list;
    list = filled;
    pairCount = found[PAIRS];
    listedStep = outlook.step;
    workspace.launch(
        arrange,
        state.eachParticle(),
        list.pairs,
        list.pushes,
        list.links,
        heads,
        assembly.particles,
        (float) seconds,
        counts,
        list.entries,
        holders,
        points.velocities,
        state.particles(),
        state.layout());
    points.flip();
    return true;
  }

  private int[] dangers(int count) {
    int[] packed = new int[ImpactZones.DANGER_SIZE * count];
    spare.dangers.read(0, packed, 0, packed.length);
    return packed;
  }

  /** Fills the spare list, which grows until all fits, and returns the counts. */
  private int[] search(Outlook outlook) {
    tree.fit(points, outlook.seconds, isTorn);
    while (true) {
      workspace.setAll(heads, -1);
      workspace.setAll(counts, 0);
      workspace.launch(
          findPairs,
          Workspace.covering(tree.count),
          points.traits,
          points.starts,
          points.ends,
          points.velocities,
          (float) outlook.seconds,
          isTorn,
          tree.elements,
          tree.count,
          tree.firstElement,
          tree.nodes,
          depths,
          tangles,
          (float) (EASING_SPEED * outlook.step),
          (float) Math.pow(outlook.step / listedStep, 2),
          (float) outlook.slack,
          list.pairs,
          list.entries,
          holders,
          assembly.particles,
          spare.capacity,
          spare.pairs,
          spare.pushes,
          spare.links,
          heads,
          spare.dangers,
          counts);
      int[] found = counts.read();
      long needed = Arrays.stream(found).mapToLong(Integer::toUnsignedLong).max().orElseThrow();
      if (needed <= spare.capacity) {
        return found;
      }
      PairList larger = PairList.holding(workspace.device(), needed);
      spare.close();
      spare = larger;
    }
  }
}
