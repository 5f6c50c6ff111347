package dev.clu.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.UUID;

/** Keeps code that will be run out of the reach of other users. */
public final class PrivateFolders {
  private static final int OTHERS_MAY_WRITE = 1 << 1;
  private static final int GROUP_MAY_WRITE = 1 << 4;
  private static final int STICKY = 1 << 9;

  private PrivateFolders() {}

  /**
   * Creates {@code folder} if it is missing, and returns its real path if no other user could swap
   * a folder that is made in it for one of their own.
   */
  public static Path createParent(Path folder) throws IOException {
    if (!isUnix(folder)) {
      return Files.createDirectories(folder).toAbsolutePath();
    }
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder, ownerOnly());
    }
    Path real = folder.toRealPath();
    Object self = userId(real);
    for (Path path = real; path != null; path = path.getParent()) {
      Map<String, Object> attributes = Files.readAttributes(path, "unix:mode,uid,gid");
      int mode = (Integer) attributes.getOrDefault("mode", 0);
      Object owner = attributes.getOrDefault("uid", 0);
      // By convention, a group with its user's number has no other members.
      boolean isGroupPrivate = owner.equals(attributes.get("gid"));
      boolean isOpen =
          (mode & (OTHERS_MAY_WRITE | (isGroupPrivate ? 0 : GROUP_MAY_WRITE))) != 0
              && (mode & STICKY) == 0;
      if (isOpen || !(owner.equals(self) || owner.equals(0))) {
        throw new IOException("another user can write to " + path);
      }
    }
    return real;
  }

  /** Creates a folder that is new, and the user's alone, in one that {@link #createParent} gave. */
  static Path createIn(Path parent, String prefix) throws IOException {
    Path folder = unusedName(parent, prefix);
    return isUnix(parent)
        ? Files.createDirectory(folder, ownerOnly())
        : Files.createDirectory(folder);
  }

  /**
   * The JDK's own temporary files fail anywhere if the locale can't spell {@code java.io.tmpdir}.
   */
  private static Path unusedName(Path folder, String prefix) {
    return folder.resolve(prefix + UUID.randomUUID());
  }

  private static boolean isUnix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  private static FileAttribute<?> ownerOnly() {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
  }

  /**
   * Java can't ask for the user's id, which in a container may have no name; a new file shows it.
   */
  private static Object userId(Path folder) throws IOException {
    Path probe = Files.createFile(unusedName(folder, "clu-"));
    try {
      return Files.getAttribute(probe, "unix:uid");
    } finally {
      Files.delete(probe);
    }
  }
}
