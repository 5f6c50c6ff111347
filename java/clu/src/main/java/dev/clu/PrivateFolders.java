package dev.clu;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** Keeps code that will be run out of the reach of other users. */
final class PrivateFolders {
  private static final int OTHERS_MAY_WRITE = 1 << 1;
  private static final int STICKY = 1 << 9;

  private PrivateFolders() {}

  /**
   * Creates {@code folder} if it is missing, and returns its real path if no other user could swap
   * a folder that is made in it for one of their own.
   */
  static Path createParent(Path folder) throws IOException {
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return Files.createDirectories(folder).toAbsolutePath();
    }
    if (!Files.isDirectory(folder)) {
      var ownerOnly = PosixFilePermissions.fromString("rwx------");
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(ownerOnly));
    }
    Path real = folder.toRealPath();
    Object self = userId(real);
    for (Path path = real; path != null; path = path.getParent()) {
      Map<String, Object> attributes = Files.readAttributes(path, "unix:mode,uid");
      int mode = (Integer) attributes.getOrDefault("mode", 0);
      Object owner = attributes.getOrDefault("uid", 0);
      boolean isOpen = (mode & OTHERS_MAY_WRITE) != 0 && (mode & STICKY) == 0;
      if (isOpen || !(owner.equals(self) || owner.equals(0))) {
        throw new IOException("another user can write to " + path);
      }
    }
    return real;
  }

  /**
   * Java can't ask for the user's id, which in a container may have no name; a new file shows it.
   */
  private static Object userId(Path folder) throws IOException {
    Path probe = Files.createTempFile(folder, "clu-", null);
    try {
      return Files.getAttribute(probe, "unix:uid");
    } finally {
      Files.delete(probe);
    }
  }
}
