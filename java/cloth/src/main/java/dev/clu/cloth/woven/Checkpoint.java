package dev.clu.cloth.woven;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import java.util.ArrayList;
import java.util.List;

/** Copies of some buffers, to which they can be returned. */
final class Checkpoint {
  private final Workspace workspace;
  private final List<CLBuffer<?>> copies = new ArrayList<>();

  Checkpoint(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Queues the copying of buffers, whose types and lengths are the same in every call. */
  void save(List<CLBuffer<?>> buffers) {
    if (copies.isEmpty()) {
      buffers.forEach(each -> copies.add(workspace.zeros(each.getType(), each.getLength())));
    }
    copy(buffers, copies);
  }

  void restore(List<CLBuffer<?>> buffers) {
    copy(copies, buffers);
  }

  @SuppressWarnings("unchecked") // Each copy has its buffer's type.
  private void copy(List<CLBuffer<?>> from, List<CLBuffer<?>> to) {
    for (int i = 0; i < from.size(); i++) {
      workspace.copy((CLBuffer<Object>) from.get(i), (CLBuffer<Object>) to.get(i));
    }
  }
}
