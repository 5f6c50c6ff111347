package dev.clu;

import dev.clu.internal.Handle;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/**
 * Puts OpenCL status codes into words, for code that also calls OpenCL by other means, and tells
 * checked mode what is no leak.
 *
 * <p>Any thread may call these. Those that take a status throw {@link CLUnavailableException} if
 * the native library can't be loaded.
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLDiagnostics {
  private CLDiagnostics() {}

  /** Returns the name of {@code status}, such as {@code CL_INVALID_VALUE}. */
  public static String getName(int status) {
    Library.require();
    return name(status);
  }

  /** Returns what {@code status} usually means, in plain words. */
  public static String explain(int status) {
    Library.require();
    return explanation(status);
  }

  /** Returns whether {@code status} is success, and reports it on standard error if it is not. */
  public static boolean check(int status) {
    if (status != 0) {
      System.err.println(
          "OpenCL error " + getName(status) + " (" + status + "): " + explain(status));
    }
    return status == 0;
  }

  /**
   * Adds a message to {@code messages}, or does nothing if that is null.
   *
   * @param format as for {@link String#format}, with numbers written the same in every locale
   */
  @SuppressWarnings("AnnotateFormatMethod") // That annotation would be a dependency.
  public static void appendMessage(
      @Nullable List<String> messages, String format, @Nullable Object... args) {
    if (messages != null) {
      messages.add(String.format(Locale.ROOT, format, args));
    }
  }

  /**
   * Adds a message whose format is {@code bundle}'s text for {@code key}, or does nothing if {@code
   * messages} is null.
   *
   * @throws java.util.MissingResourceException if there is no such key
   */
  public static void appendMessage(
      @Nullable List<String> messages,
      ResourceBundle bundle,
      String key,
      @Nullable Object... args) {
    if (messages != null) {
      appendMessage(messages, bundle.getString(key), args);
    }
  }

  /**
   * Keeps checked mode from reporting that {@code object} was never closed. This is for what is
   * meant to last as long as the process, or is left to the garbage collector on purpose.
   *
   * @param object a CLU, or a queue, buffer, image, sampler, program, object code, kernel or event
   * @return {@code object}
   * @throws IllegalArgumentException if it is none of those
   */
  public static <T extends AutoCloseable> T allowLeak(T object) {
    handleOf(Objects.requireNonNull(object, "object")).allowLeak();
    return object;
  }

  private static Handle handleOf(AutoCloseable object) {
    if (object instanceof CLU clu) {
      return clu.getContext().handle;
    } else if (object instanceof CLCommandQueue queue) {
      return queue.handle;
    } else if (object instanceof CLBuffer<?> buffer) {
      return buffer.handle;
    } else if (object instanceof CLImage image) {
      return image.handle;
    } else if (object instanceof CLSampler sampler) {
      return sampler.handle;
    } else if (object instanceof CLProgram program) {
      return program.handle;
    } else if (object instanceof CLObjectCode code) {
      return code.handle;
    } else if (object instanceof CLKernel kernel) {
      return kernel.handle;
    } else if (object instanceof CLEvent event) {
      return event.handle;
    }
    throw new IllegalArgumentException(
        "a leak of a " + object.getClass().getName() + " can't be allowed; close it instead");
  }

  private static native String name(int code);

  private static native String explanation(int code);
}
