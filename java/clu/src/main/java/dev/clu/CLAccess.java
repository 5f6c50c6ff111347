package dev.clu;

/** What may be done with memory: by kernels with a buffer, or by the host with a mapping. */
public enum CLAccess {
  /** Reading and writing. */
  READ_WRITE,
  /** Reading alone. */
  READ_ONLY,
  /** Writing alone. A mapping starts with undefined contents, and all of it must be written. */
  WRITE_ONLY
}
