package dev.clu.internal;

import java.lang.System.Logger.Level;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The folder for binaries and profiles: {@code clu.cache.dir}, or else one in this system's place
 * for a user's caches.
 */
public final class CacheFolder {
  /** What the JVM puts in a name for each byte that the locale's encoding has no character for. */
  private static final int REPLACEMENT_CHARACTER = 0xFFFD;

  private static final AtomicBoolean HAS_WARNED = new AtomicBoolean();

  private CacheFolder() {}

  /** Returns the folder; or, with a warning the first time, nothing if Java can't name it. */
  public static Optional<Path> find() {
    try {
      return Optional.of(require());
    } catch (InvalidPathException e) {
      if (!HAS_WARNED.getAndSet(true)) {
        Log.LOGGER.log(
            Level.WARNING,
            "binaries and profiles won't be kept, because Java can't use the name "
                + e.getInput()
                + " ("
                + e.getReason()
                + "); set clu.cache.dir or CLU_CACHE_DIR to another folder");
      }
      return Optional.empty();
    }
  }

  /** Returns the folder, or throws an {@link InvalidPathException} if Java can't name it. */
  static Path require() {
    String chosen = Settings.get("clu.cache.dir");
    Path folder = chosen != null ? parse(chosen) : usersCaches().resolve("clu");
    // The native library is given the name as text, and the current folder may be part of that.
    return folder.isAbsolute()
        ? folder
        : parse(System.getProperty("user.dir")).resolve(folder).toAbsolutePath();
  }

  private static Path usersCaches() {
    return switch (HostSystem.os()) {
      case "windows" -> folderIn("LOCALAPPDATA").orElseGet(() -> inHome("AppData/Local"));
      case "macos" -> inHome("Library/Caches");
      default -> folderIn("XDG_CACHE_HOME").orElseGet(() -> inHome(".cache"));
    };
  }

  private static Optional<Path> folderIn(String variable) {
    return Optional.ofNullable(System.getenv(variable))
        .map(CacheFolder::parse)
        .filter(Path::isAbsolute);
  }

  private static Path inHome(String folder) {
    return parse(System.getProperty("user.home")).resolve(folder);
  }

  private static Path parse(String name) {
    if (name.indexOf(REPLACEMENT_CHARACTER) >= 0) {
      throw new InvalidPathException(
          name,
          "it isn't in the locale's encoding; a UTF-8 name needs a locale such as LC_ALL=C.UTF-8");
    }
    return Path.of(name);
  }
}
