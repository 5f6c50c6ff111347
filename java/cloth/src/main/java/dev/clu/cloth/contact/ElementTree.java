package dev.clu.cloth.contact;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * The {@link ElementTable} on the device, under a tree of boxes. The tree's shape is fixed, and
 * kernels/contact/tree.cl fits its boxes again for each search.
 */
final class ElementTree {
  static final int FAN_OUT = 8;

  /** A search has room for eight levels, and a float holds any index below this. */
  static final int MAX_ELEMENTS = 1 << 24;

  private static final int NODE_FLOATS = 10 * FAN_OUT;

  final CLBuffer<int[]> elements;
  final int count;
  final CLBuffer<float[]> nodes;

  /** The place of the first element in the heap. */
  final int firstElement;

  private final Workspace workspace;
  private final int sought;
  private final CLKernel fitElements;
  private final CLKernel fitLevel;

  ElementTree(Workspace workspace, ElementTable table) {
    this.workspace = workspace;
    elements = workspace.ints(table.packed);
    count = table.count();
    sought = table.sought;
    int first = 1;
    for (int room = FAN_OUT; room < sought; room *= FAN_OUT) {
      first += room;
    }
    firstElement = first;
    nodes = workspace.floats((long) NODE_FLOATS * (parentOf(first + sought - 1) + 1));
    // These boxes are empty, and the bits are no point's index.
    nodes.fill(new float[] {Float.POSITIVE_INFINITY});
    fitElements = workspace.kernel(Contact.SEARCH, "fit_elements");
    fitLevel = workspace.kernel(Contact.SEARCH, "fit_level");
  }

  private static int parentOf(int node) {
    return (node - 1) / FAN_OUT;
  }

  /** Queues the fitting of the boxes round the last span, and so many seconds of the next. */
  void fit(Points points, double lookahead, @Nullable CLBuffer<int[]> isTorn) {
    workspace.launch(
        fitElements,
        Workspace.covering(sought),
        points.traits,
        points.starts,
        points.ends,
        points.velocities,
        (float) lookahead,
        isTorn,
        elements,
        sought,
        firstElement,
        nodes);
    int last = parentOf(firstElement + sought - 1);
    for (int first = parentOf(firstElement); first > 0; first = parentOf(first)) {
      workspace.launch(
          fitLevel, Workspace.covering(last - first + 1), nodes, first, last - first + 1);
      last = parentOf(last);
    }
  }
}
