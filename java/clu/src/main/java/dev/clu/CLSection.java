package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A named stretch of one thread's work, for {@linkplain CLTrace traces}. The commands that the
 * thread queues in it carry its name, and have rows of their own in the table.
 *
 * <pre>{@code
 * try (CLSection section = CLSection.open(clu, "warm-up")) {
 *   queue.launch(blur, range, in, out);
 * }
 * }</pre>
 *
 * <p>Sections nest, and the innermost counts. One that is opened while nothing traces the CLU does
 * nothing, and costs next to nothing. Any thread may close it. On a virtual thread it belongs to
 * the carrier, so the name is right only until the thread first blocks in Java.
 */
public final class CLSection implements AutoCloseable {
  private static final CLSection UNTRACED = new CLSection(null);

  private final @Nullable Handle handle;

  private CLSection(@Nullable Handle handle) {
    this.handle = handle;
  }

  /** Begins a section on this thread, which the caller closes. */
  public static CLSection open(CLU clu, String name) {
    requireNonNull(name, "name");
    return open(clu, () -> name);
  }

  /** Begins a section whose name is asked for only if the CLU is being traced. */
  public static CLSection open(CLU clu, Supplier<String> name) {
    requireNonNull(name, "name");
    Handle context = clu.getContext().handle;
    if (!isTraced(context)) {
      return UNTRACED;
    }
    long id = enter(context, requireNonNull(name.get(), "the section's name"));
    return new CLSection(new Handle(id, CLSection.class));
  }

  /** Ends it. Closing it again does nothing. */
  @Override
  public void close() {
    if (handle != null) {
      handle.close();
    }
  }

  private static native boolean isTraced(Handle context);

  private static native long enter(Handle context, String name);
}
