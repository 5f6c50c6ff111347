/**
 * OpenCL for Java. Start at {@link dev.clu.CLU}.
 *
 * <p>On JDK 24 and later, run with {@code --enable-native-access=dev.clu}, or with {@code
 * --enable-native-access=ALL-UNNAMED} on the class path.
 */
module dev.clu {
  // Not transitive, which would make every modular user put JSpecify on the module path.
  requires static org.jspecify;

  // For CLPictures alone.
  requires static java.desktop;

  exports dev.clu;
}
