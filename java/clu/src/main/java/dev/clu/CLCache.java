package dev.clu;

/**
 * A {@linkplain CLU#getCompanion companion} that keeps memory which it could do without. Before any
 * allocation fails for lack of room, the caches of every CLU are emptied and it is tried again.
 */
public interface CLCache extends AutoCloseable {
  /** Closes the buffers that it isn't using. Any thread may call this, and it must not allocate. */
  void trim();

  @Override
  void close();
}
