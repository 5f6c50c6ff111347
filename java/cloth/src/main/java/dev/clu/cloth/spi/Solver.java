package dev.clu.cloth.spi;

import dev.clu.CLBuffer;
import dev.clu.CLU;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Incident;
import dev.clu.cloth.model.Scene;
import java.util.BitSet;
import java.util.List;

/**
 * The physics of a simulation. One thread calls it at a time, and all its work goes to the CLU's
 * default queue.
 */
public interface Solver extends AutoCloseable {
  /** Makes a solver. */
  @FunctionalInterface
  interface Factory {
    /** Starts {@code scene} on a CLU that it borrows. */
    Solver start(CLU clu, Scene scene);
  }

  /**
   * Queues a positive time, during which the surroundings go evenly from {@code from} to {@code
   * to}.
   */
  void advance(double seconds, Surroundings from, Surroundings to);

  /** Goes on with another fabric in the scene's cloth of this index. */
  void setFabric(int cloth, Fabric fabric);

  /** Queues the writing of x, y and z of each vertex of a cloth to {@code positions}. */
  void copyPositions(int cloth, CLBuffer<float[]> positions);

  /** Waits for what is queued, and returns at most one incident of each kind for each cloth. */
  default List<Incident> getIncidents() {
    return List.of();
  }

  /** Waits for what is queued, and returns the indexes of a cloth's triangles that have torn. */
  default BitSet getTornTriangles(int cloth) {
    return new BitSet();
  }

  /** Returns about the longest step that it takes, in seconds, which tells what a second costs. */
  double getLongestStep();

  /** Releases what it has on the device. */
  @Override
  void close();
}
