/**
 * OpenCL for Java. Start at {@link dev.clu.CLU}, and at {@link dev.clu.stream.CLStream} to run
 * Java's lambdas on a device.
 *
 * <p>On JDK 24 and later, run with {@code --enable-native-access=dev.clu}, or with {@code
 * --enable-native-access=ALL-UNNAMED} on the class path.
 */
module dev.clu {
  // Not transitive, which would make every modular user put JSpecify on the module path.
  requires static org.jspecify;

  // For CLPictures alone.
  requires static java.desktop;

  // For FlightListener and FlightEvents alone.
  requires static jdk.jfr;

  exports dev.clu;
  exports dev.clu.stream;
}
