package dev.clu.internal;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The host's side of one transfer, where only Java code can copy it. The native library hands over
 * the device's side in pieces, in order, and on whichever thread runs the transfer.
 */
public abstract class HostCopier {
  /** Makes a copier for one transfer. */
  protected HostCopier() {}

  /**
   * Drains {@code piece} if this is a read, and otherwise fills it. It is freed afterwards.
   *
   * @param at how many bytes came before it
   */
  protected abstract void copy(boolean isRead, long at, ByteBuffer piece);

  /** Called by the native library, which has nobody to throw to. Returns what went wrong. */
  final @Nullable String exchange(boolean isRead, long at, ByteBuffer piece) {
    try {
      copy(isRead, at, piece);
      return null;
    } catch (RuntimeException | Error e) {
      return "the host's side of the transfer failed: " + e;
    }
  }
}
