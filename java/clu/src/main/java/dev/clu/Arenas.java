package dev.clu;

import java.lang.reflect.Method;
import java.nio.Buffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises NIO buffers over the memory of an {@code Arena}, which came after Java 17. */
final class Arenas {
  /** The JDK offers no way to ask a scope whether it can be closed. */
  private static final Set<String> CLOSEABLE_SCOPES = Set.of("ConfinedSession", "SharedSession");

  private static final @Nullable Method OF_BUFFER = segmentMethod("ofBuffer", Buffer.class);
  private static final @Nullable Method SCOPE = segmentMethod("scope");

  private Arenas() {}

  /** Returns whether closing an arena would free {@code buffer}, however reachable that is. */
  static boolean canFree(Buffer buffer) {
    try {
      return OF_BUFFER != null
          && SCOPE != null
          && CLOSEABLE_SCOPES.contains(
              SCOPE.invoke(OF_BUFFER.invoke(null, buffer)).getClass().getSimpleName());
    } catch (ReflectiveOperationException e) {
      Log.LOGGER.log(System.Logger.Level.DEBUG, "can't ask for an NIO buffer's arena", e);
      return false;
    }
  }

  private static @Nullable Method segmentMethod(String name, Class<?>... parameters) {
    try {
      return Class.forName("java.lang.foreign.MemorySegment").getMethod(name, parameters);
    } catch (ReflectiveOperationException olderJava) {
      return null;
    }
  }
}
