package dev.clu;

/**
 * A {@linkplain CLU#getCompanion companion} that keeps memory which it could do without. Before any
 * allocation fails for lack of room, every such companion of every CLU is trimmed, and the
 * allocation is tried again.
 */
public interface CLTrimmable extends AutoCloseable {
  /** Closes the buffers that it isn't using. Any thread may call this, and it must not allocate. */
  void trim();

  @Override
  void close();
}
