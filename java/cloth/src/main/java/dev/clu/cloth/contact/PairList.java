package dev.clu.cloth.contact;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;

/** Room on the device for the results of one search; see kernels/contact/pairs.cl. */
final class PairList implements AutoCloseable {
  /** It takes 160 bytes for each pair. */
  static final int MAX_CAPACITY = 1 << 24;

  final int capacity;
  final CLBuffer<float[]> pairs;
  final CLBuffer<float[]> pushes;
  final CLBuffer<int[]> links;
  final CLBuffer<int[]> entries;
  final CLBuffer<int[]> dangers;

  private final Workspace workspace;

  private PairList(Workspace workspace, int capacity) {
    this.workspace = workspace;
    this.capacity = capacity;
    pairs = workspace.floats(16L * capacity);
    pushes = workspace.floats(4L * capacity);
    links = workspace.ints(4L * capacity);
    entries = workspace.ints(8L * capacity);
    dangers = workspace.ints((long) ImpactZones.DANGER_SIZE * capacity);
  }

  /** Returns a list with room for so many pairs, and some to spare. */
  static PairList holding(Device device, long count) {
    if (count > MAX_CAPACITY) {
      throw new IllegalStateException(
          "the cloth touches in "
              + count
              + " places, and the limit is "
              + MAX_CAPACITY
              + "; it is too thick for its mesh, or has blown up");
    }
    int capacity = (int) Math.min(count + count / 2 + 64, MAX_CAPACITY);
    return Workspace.fill(device, workspace -> new PairList(workspace, capacity));
  }

  @Override
  public void close() {
    workspace.close();
  }
}
