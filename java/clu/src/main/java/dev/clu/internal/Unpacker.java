package dev.clu.internal;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/**
 * Loads a native library from bytes. Each load gets a private copy in a new folder, so class
 * loaders and processes share nothing and need no locks.
 */
final class Unpacker {
  private static final String PREFIX = "clu-native-";
  private static final Duration STALE_AGE = Duration.ofMinutes(10);

  private Unpacker() {}

  static void load(String fileName, byte[] library) throws LoadingException {
    List<Supplier<Path>> places =
        List.of(() -> Path.of(System.getProperty("java.io.tmpdir")), CacheFolder::require);
    StringBuilder attempts = new StringBuilder();
    for (Supplier<Path> place : places) {
      Path parent = null;
      try {
        parent = place.get();
        loadUnder(PrivateFolders.createParent(parent), fileName, library);
        return;
      } catch (IOException | UnsatisfiedLinkError | InvalidPathException e) {
        attempts.append("\n  ").append(parent == null ? "" : parent + ": ").append(e);
      }
    }
    throw new LoadingException(
        "can't load CLU's native library; set clu.cache.dir to a folder of your own from which"
            + " code may run. Tried:"
            + attempts);
  }

  private static void loadUnder(Path parent, String fileName, byte[] library) throws IOException {
    Path file = PrivateFolders.createIn(parent, PREFIX).resolve(fileName);
    try {
      System.load(Files.write(file, library).toString());
    } finally {
      if (!remove(file)) {
        removeStale(parent, fileName);
      }
    }
  }

  /** Windows can't delete a loaded library, so each start removes those of ended processes. */
  private static void removeStale(Path parent, String fileName) {
    Instant limit = Instant.now().minus(STALE_AGE);
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path folder : folders) {
        if (Files.getLastModifiedTime(folder).toInstant().isBefore(limit)) {
          remove(folder.resolve(fileName));
        }
      }
    } catch (IOException e) {
      Log.LOGGER.log(Level.DEBUG, "can't remove old copies of the native library", e);
    }
  }

  private static boolean remove(Path file) {
    try {
      Files.deleteIfExists(file);
      Files.deleteIfExists(file.getParent());
      return true;
    } catch (IOException inUse) {
      return false;
    }
  }
}
