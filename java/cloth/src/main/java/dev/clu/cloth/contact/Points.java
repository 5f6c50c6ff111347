package dev.clu.cloth.contact;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;

/** The {@link Bodies} on the device, with four floats for each point in each buffer. */
public final class Points {
  /** Where each point was at the start of the present span, and will be at its end. */
  public CLBuffer<float[]> starts;

  public CLBuffer<float[]> ends;

  public final CLBuffer<float[]> velocities;

  final CLBuffer<int[]> traits;

  Points(Workspace workspace, Bodies bodies) {
    starts = workspace.floats(bodies.starts);
    ends = workspace.floats(bodies.starts);
    velocities = workspace.floats(bodies.starts.length);
    traits = workspace.ints(bodies.traits);
  }

  /** Starts the next span where this one has ended. */
  void flip() {
    CLBuffer<float[]> reached = ends;
    ends = starts;
    starts = reached;
  }
}
