package dev.clu;

import dev.clu.internal.Handle;

/**
 * How a kernel reads an image: the argument for a {@code sampler_t}.
 *
 * <p>Thread-safe. Its creator closes it, or else the garbage collector does; use after that is an
 * {@link IllegalStateException}.
 */
public final class CLSampler implements AutoCloseable {
  /** What is read outside the image. */
  public enum Addressing {
    /** Nothing defined. */
    NONE(0x1130),
    /** The nearest pixel. */
    CLAMP_TO_EDGE(0x1131),
    /** Zeros. */
    CLAMP(0x1132),
    /** The image again; for normalised coordinates. */
    REPEAT(0x1133),
    /** The image mirrored; for normalised coordinates. */
    MIRRORED_REPEAT(0x1134);

    private final int code;

    Addressing(int code) {
      this.code = code;
    }
  }

  /** What is read between pixels. */
  public enum Filter {
    /** The nearest. */
    NEAREST(0x1140),
    /** A blend of the neighbours. */
    LINEAR(0x1141);

    private final int code;

    Filter(int code) {
      this.code = code;
    }
  }

  final Handle handle;

  CLSampler(CLContext context, boolean normalised, Addressing addressing, Filter filter) {
    handle =
        new Handle(
            create(context.handle, normalised, addressing.code, filter.code), CLSampler.class);
  }

  /** Returns its {@code cl_sampler}, for other bindings. Don't release it. */
  public long getHandle() {
    return handle.driverAddress();
  }

  /** Releases it. A kernel that has it set can't be launched. */
  @Override
  public void close() {
    handle.close();
  }

  private static native long create(Handle context, boolean normalised, int addressing, int filter);
}
