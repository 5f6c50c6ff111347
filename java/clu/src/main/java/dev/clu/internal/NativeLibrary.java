package dev.clu.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Loads the native library and the drivers, once. A failed attempt may be repeated. */
public final class NativeLibrary {
  private static final String FILE_NAME = System.mapLibraryName("clu_jni");

  /** A literal is interned, so every copy of CLU in this JVM locks the same object. */
  private static final Object ALL_COPIES = "dev.clu: loading drivers";

  private static boolean loaded;
  private static volatile boolean started;

  private NativeLibrary() {}

  /** Makes the native methods callable, unless they already are. */
  public static void require() throws LoadingException {
    if (!started) {
      startOnce();
    }
  }

  private static synchronized void startOnce() throws LoadingException {
    if (started) {
      return;
    }
    boolean guardSignals = Settings.choice("clu.signal.guard", "on", "off").equals("on");
    Checking checking = Checking.choose();
    requireLoaded();
    synchronized (ALL_COPIES) {
      start(guardSignals, Settings.get("clu.quirks"), checking, Settings.get("clu.trace"));
    }
    started = true;
  }

  /** Loads the native library alone. Its methods that need no handle and no driver then work. */
  public static synchronized void requireLoaded() throws LoadingException {
    requireOwnPackage();
    Properties build = buildProperties();
    if (!loaded) {
      try {
        load(build);
      } catch (IllegalCallerException denied) {
        Module module = NativeLibrary.class.getModule();
        throw new LoadingException(
            "this JVM denies CLU native access; start it with --enable-native-access="
                + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
      }
      loaded = true;
    }
    checkVersion(build.getProperty("version"));
  }

  private static void requireOwnPackage() throws LoadingException {
    // In two parts, because tools that relocate a package rewrite its name in strings too.
    String expected = String.join(".", "dev", "clu");
    String own = NativeLibrary.class.getPackageName();
    String actual = own.substring(0, own.lastIndexOf('.'));
    if (!actual.equals(expected)) {
      throw new LoadingException(
          "CLU's classes were moved to %s, where its native library can't find them; don't relocate %s"
              .formatted(actual, expected));
    }
  }

  private static void load(Properties build) throws LoadingException {
    String chosen = Settings.get("clu.library.path");
    if (chosen != null) {
      try {
        Path path = Path.of(chosen).toAbsolutePath();
        System.load((Files.isDirectory(path) ? path.resolve(FILE_NAME) : path).toString());
        return;
      } catch (UnsatisfiedLinkError | InvalidPathException e) {
        throw new LoadingException("clu.library.path is " + chosen + ", but: " + e.getMessage());
      }
    }
    String resource = "/dev/clu/native/" + HostSystem.platform() + "/" + FILE_NAME;
    try (InputStream library = NativeLibrary.class.getResourceAsStream(resource)) {
      if (library == null) {
        throw new LoadingException(
            ("this jar has native libraries for %s, but this system is %s; build CLU here, or set"
                    + " clu.library.path")
                .formatted(build.getProperty("platforms"), HostSystem.platform()));
      }
      Unpacker.load(FILE_NAME, library.readAllBytes());
    } catch (IOException e) {
      throw new LoadingException("can't read " + resource + " from CLU's jar: " + e);
    }
  }

  private static void checkVersion(String expected) throws LoadingException {
    String actual;
    try {
      actual = "version " + nativeVersion();
    } catch (UnsatisfiedLinkError e) {
      actual = "not CLU's";
    }
    if (!actual.equals("version " + expected)) {
      throw new LoadingException(
          "the jar is CLU " + expected + ", but the native library that was loaded is " + actual);
    }
  }

  private static Properties buildProperties() throws LoadingException {
    try (InputStream in = NativeLibrary.class.getResourceAsStream("/dev/clu/build.properties")) {
      if (in == null) {
        throw new LoadingException(
            "dev/clu/build.properties is missing; keep CLU's resources in the jar");
      }
      Properties properties = new Properties();
      properties.load(in);
      return properties;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns {@code path} as the native library takes it, which can't read inside a zip file. */
  public static String pathOf(Path path) {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      throw new IllegalArgumentException(path.toUri() + " is not on the default file system");
    }
    return path.toString();
  }

  private static native String nativeVersion();

  private static native void start(
      boolean guardSignals,
      @Nullable String forcedQuirks,
      Checking checking,
      @Nullable String traceFile);

  /** Returns a line for each thing that the native library assumes about these classes. */
  static native String[] describeBridge();
}
