package dev.clu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.clu.internal.NativeLibrary;
import dev.clu.internal.Resources;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * OpenCL C source: text, a file or a resource. Immutable.
 *
 * <p>An {@code #include} is looked for beside the file or resource that has it, then in the build's
 * {@code -I} folders, then in the current folder. Files may be UTF-8, UTF-16 with a byte-order
 * mark, or Latin-1, with any line endings.
 */
public final class CLSource {
  // The native library reads these three fields.
  private final String name;

  /** Null for a file, which is read when a program is created. */
  final byte @Nullable [] content;

  final boolean isResource;

  private final @Nullable Resources resources;

  private CLSource(String name, byte @Nullable [] content, @Nullable Resources resources) {
    this.name = name;
    this.content = content;
    this.resources = resources;
    isResource = resources != null;
  }

  /** Returns {@code text} as a source that compiler messages call {@code name}. */
  public static CLSource of(String name, String text) {
    byte[] content = requireNonNull(text, "text").getBytes(UTF_8);
    return new CLSource(requireNonNull(name, "name"), content, null);
  }

  /**
   * Returns the file at {@code path}, which is read each time that a program is created from it.
   *
   * @throws IllegalArgumentException if the path is not on the default file system
   */
  public static CLSource file(Path path) {
    return new CLSource(NativeLibrary.pathOf(path), null, null);
  }

  /**
   * Returns a resource of {@code anchor}'s module or class loader. As with {@link
   * Class#getResource}, the name is relative to the anchor's package unless it starts with a slash;
   * a name that isn't found there is tried from the root.
   *
   * @throws IllegalArgumentException if there is no such resource
   */
  public static CLSource resource(Class<?> anchor, String name) {
    Resources resources = Resources.of(requireNonNull(anchor, "anchor"));
    String beside = besideClass(anchor, requireNonNull(name, "name"));
    CLSource found = first(resources, beside, fromRoot(name));
    if (found == null) {
      throw new IllegalArgumentException("there is no resource " + beside + " for " + anchor);
    }
    return found;
  }

  /** Returns a file; else a resource of the caller; else one of the context class loader. */
  static CLSource locate(String name, Class<?> caller) {
    File file = new File(name);
    if (file.isFile()) {
      return file(file.toPath());
    }
    String beside = besideClass(caller, name);
    CLSource found = first(Resources.of(caller), fromRoot(name), beside);
    if (found == null) {
      found =
          first(
              new Resources(null, Thread.currentThread().getContextClassLoader()), fromRoot(name));
    }
    if (found == null) {
      throw new IllegalArgumentException(
          "can't find %s: there is no file %s, and no resource %s"
              .formatted(
                  name,
                  file.getAbsolutePath(),
                  String.join(" or ", distinct(fromRoot(name), beside))));
    }
    return found;
  }

  private static @Nullable CLSource first(Resources resources, String... paths) {
    for (String path : distinct(paths)) {
      byte[] content = path.isEmpty() || path.endsWith("/") ? null : resources.read(path);
      if (content != null) {
        return new CLSource(path, content, resources);
      }
    }
    return null;
  }

  private static List<String> distinct(String... paths) {
    return List.of(paths).stream().distinct().toList();
  }

  private static String besideClass(Class<?> anchor, String name) {
    String folder = anchor.getPackageName().replace('.', '/');
    return fromRoot(name.startsWith("/") ? name : folder + "/" + name);
  }

  private static String fromRoot(String name) {
    return name.startsWith("/") ? name.substring(1) : name;
  }

  /** Called by the native library for the headers of a resource. */
  byte @Nullable [] readResource(String path) {
    return resources == null ? null : resources.read(path);
  }

  /** Returns the name that compiler messages use. */
  @Override
  public String toString() {
    return name;
  }
}
