package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.CLType;
import org.jspecify.annotations.Nullable;

/** Where the last of some passes writes its elements. */
sealed interface Target {
  /** Returns the target of a stage that only kernels will read. */
  static Target scratch() {
    return new Scratch(null);
  }

  /** Returns a buffer for exactly {@code length} elements, or more if it is scratch. */
  CLBuffer<?> reserve(Run run, ElementType type, long length);

  /**
   * Returns a buffer for up to {@code most} elements, which may have less room, or null if they
   * have to be counted first.
   */
  @Nullable CLBuffer<?> reserveAtMost(Run run, ElementType type, long most);

  /** Returns whether the passes may also be reading it. */
  default boolean mayBeSource() {
    return false;
  }

  /**
   * A buffer from the pool.
   *
   * @param wanted the type that the host will read it as; null if only kernels will
   */
  record Scratch(@Nullable CLType<?> wanted) implements Target {
    @Override
    public CLBuffer<?> reserve(Run run, ElementType type, long length) {
      if (wanted == null) {
        return run.scratch(length, type.size());
      }
      CLList.requireType(type.bufferType(), wanted);
      HostArrays.requireFit(run.isRehearsal ? 0 : length);
      return run.scratch(wanted, length);
    }

    @Override
    public @Nullable CLBuffer<?> reserveAtMost(Run run, ElementType type, long most) {
      return run.tuning.canSpare(most, type.size()) ? reserve(run, type, most) : null;
    }
  }

  /** A new buffer. It is closed with this, unless it has been taken. */
  final class Fresh implements Target, AutoCloseable {
    private @Nullable CLBuffer<?> made;

    @Override
    public CLBuffer<?> reserve(Run run, ElementType type, long length) {
      if (run.isRehearsal) {
        return run.scratch(type.bufferType(), length);
      }
      made = run.clu.createMem(type.bufferType(), length);
      return made;
    }

    @Override
    public @Nullable CLBuffer<?> reserveAtMost(Run run, ElementType type, long most) {
      return null;
    }

    CLBuffer<?> take(Stored stored) {
      made = null;
      return stored.buffer();
    }

    @Override
    public void close() {
      if (made != null) {
        made.close();
      }
    }
  }

  /**
   * The buffer of one of the user's lists. If a lambda has captured that list, it must go on seeing
   * the old elements, so the passes write to scratch.
   */
  record Existing(CLBuffer<?> buffer) implements Target {
    @Override
    public CLBuffer<?> reserve(Run run, ElementType type, long length) {
      CLList.requireType(type.bufferType(), buffer.getType());
      if (!run.isRehearsal) {
        requireLength(length);
      }
      return run.captured.contains(buffer) ? run.scratch(buffer.getType(), length) : buffer;
    }

    /** Checks what the passes have stored, and queues a copy if they stored it elsewhere. */
    @SuppressWarnings("unchecked") // The scratch is of the buffer's own type.
    Stored receive(Run run, Stored stored) {
      if (!run.isRehearsal) {
        requireLength(stored.length());
        if (stored.buffer() != buffer) {
          CLBuffer<Object> from = (CLBuffer<Object>) stored.buffer();
          run.clu
              .getCommandQueue()
              .copyAsync(from, 0, (CLBuffer<Object>) buffer, 0, stored.length())
              .close();
        }
      }
      return stored;
    }

    private void requireLength(long length) {
      if (length != buffer.getLength()) {
        throw new IllegalArgumentException(
            "the stream has " + length + " elements and the list " + buffer.getLength());
      }
    }

    @Override
    public CLBuffer<?> reserveAtMost(Run run, ElementType type, long most) {
      return reserve(run, type, buffer.getLength());
    }

    @Override
    public boolean mayBeSource() {
      return true;
    }
  }
}
