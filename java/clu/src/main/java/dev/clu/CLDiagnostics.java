package dev.clu;

import java.util.List;
import java.util.Locale;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/**
 * Puts OpenCL status codes into words, for code that also calls OpenCL by other means.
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

  private static native String name(int code);

  private static native String explanation(int code);
}
