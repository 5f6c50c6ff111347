package dev.clu.acceptance;

import java.io.File;
import java.nio.file.Path;

/** Where the build has put things. */
final class Project {
  static final Path ROOT = Path.of(System.getProperty("project.root"));
  static final String VERSION = System.getProperty("project.version");
  static final Path DIST = ROOT.resolve("build/dist");
  static final Path JAR = DIST.resolve("lib/clu-" + VERSION + ".jar");
  static final Path CLOTH_JAR = DIST.resolve("lib/cloth-" + VERSION + ".jar");
  static final String BOTH_JARS = JAR + File.pathSeparator + CLOTH_JAR;
  static final Path JDK = Path.of(System.getProperty("java.home"));

  private Project() {}

  static Path example(String name) {
    return ROOT.resolve("examples/" + name + ".java");
  }

  /** Returns a file of the published release, such as {@code "-sources.jar"}. */
  static Path published(String ending) {
    return ROOT.resolve("build/repository/dev/clu/clu/" + VERSION + "/clu-" + VERSION + ending);
  }
}
