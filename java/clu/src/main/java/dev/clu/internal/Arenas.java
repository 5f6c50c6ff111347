package dev.clu.internal;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;

/**
 * Recognises the memory of an {@code Arena} that can be closed.
 *
 * <p>The JDK offers no way to ask a scope whether it can be closed. So the classes of the scopes
 * that can't are learned from samples, and any other is taken to be closeable. The calls are
 * reflective because arenas came after Java 17.
 */
public final class Arenas {
  /** In Java 19 and 20, arenas were a preview with other methods. */
  private static final boolean EXIST = Runtime.version().feature() >= 21;

  private static final Set<Class<?>> LASTING_SCOPES = EXIST ? lastingScopes() : Set.of();

  private Arenas() {}

  /** Returns whether closing an arena could free {@code buffer}, however reachable that is. */
  public static boolean canFree(Buffer buffer) {
    try {
      return EXIST && canClose(scopeOf(buffer));
    } catch (ReflectiveOperationException e) {
      Log.LOGGER.log(System.Logger.Level.DEBUG, "can't ask for an NIO buffer's arena", e);
      return true;
    }
  }

  /**
   * Returns whether {@code scope}, a {@code MemorySegment.Scope}, may be one that can be closed.
   */
  public static boolean canClose(Object scope) {
    return !LASTING_SCOPES.contains(scope.getClass());
  }

  private static Set<Class<?>> lastingScopes() {
    Set<Class<?>> scopes = new HashSet<>();
    try {
      Class<?> arena = Class.forName("java.lang.foreign.Arena");
      scopes.add(scopeOf(ByteBuffer.allocateDirect(1)).getClass());
      for (String factory : new String[] {"global", "ofAuto"}) {
        scopes.add(
            arena.getMethod("scope").invoke(arena.getMethod(factory).invoke(null)).getClass());
      }
      // If a JDK came to use one class for both sorts, that class would prove nothing.
      for (String factory : new String[] {"ofConfined", "ofShared"}) {
        Object closeable = arena.getMethod(factory).invoke(null);
        scopes.remove(arena.getMethod("scope").invoke(closeable).getClass());
      }
    } catch (ReflectiveOperationException e) {
      Log.LOGGER.log(System.Logger.Level.DEBUG, "can't tell the kinds of arena apart", e);
      scopes.clear();
    }
    return scopes;
  }

  private static Object scopeOf(Buffer buffer) throws ReflectiveOperationException {
    Class<?> segment = Class.forName("java.lang.foreign.MemorySegment");
    Object memory = segment.getMethod("ofBuffer", Buffer.class).invoke(null, buffer);
    return segment.getMethod("scope").invoke(memory);
  }
}
