package dev.clu.internal;

import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The child process in which {@code CLSelector} runs the default workload on one device. */
public final class Measurer {
  /** What the child needs in order to load the native library as this process did. */
  private static final List<String> INHERITED =
      List.of(
          "java.io.tmpdir", "clu.cache.dir", "clu.library.path", "clu.signal.guard", "clu.quirks");

  private Measurer() {}

  /** Takes the arguments that the native library adds to {@link #command()}. */
  public static void main(String[] args) throws LoadingException {
    NativeLibrary.require();
    serve(args[0], args[1]);
    Runtime.getRuntime().halt(0);
  }

  /** Returns a command that starts this class in a JVM that leaves no crash report behind. */
  public static String[] command() {
    List<String> command = new ArrayList<>();
    Collections.addAll(
        command,
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:+IgnoreUnrecognizedVMOptions",
        "-XX:+SuppressFatalErrorMessage",
        "-XX:-CreateCoredumpOnCrash",
        "-XX:-UsePerfData",
        "-Xmx64m",
        // Checking would spoil the times.
        "-Dclu.check=false",
        "--enable-native-access=ALL-UNNAMED");
    for (String name : INHERITED) {
      String value = System.getProperty(name);
      if (value != null) {
        command.add("-D" + name + "=" + value);
      }
    }
    // A plug-in's jar isn't on the class path, and a linked runtime has the module built in.
    String classPath =
        ownLocation() + File.pathSeparator + System.getProperty("java.class.path", "");
    Collections.addAll(command, "-cp", classPath, Measurer.class.getName());
    return command.toArray(new String[0]);
  }

  private static String ownLocation() {
    CodeSource source = Measurer.class.getProtectionDomain().getCodeSource();
    URL location = source == null ? null : source.getLocation();
    try {
      return location != null && location.getProtocol().equals("file")
          ? Path.of(location.toURI()).toString()
          : "";
    } catch (URISyntaxException | IllegalArgumentException e) {
      return "";
    }
  }

  private static native void serve(String position, String fingerprint);
}
