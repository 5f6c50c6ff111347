package dev.clu.internal;

import org.jspecify.annotations.Nullable;

/**
 * The id of one native object, which is released when this is closed or becomes unreachable.
 *
 * <p>Native methods take the handle itself, never the id. JNI then keeps it reachable for as long
 * as the call needs it, so no caller has to.
 */
public final class Handle {
  /** The native library reads this field. */
  private final long id;

  private final Collector.@Nullable Entry entry;
  private final @Nullable Leak leak;
  private volatile boolean isClosed;

  /** Takes over an id that a native method has just returned, for an object of {@code kind}. */
  public Handle(long id, Class<?> kind) {
    Leak suspect = Leak.suspect(kind);
    this.id = id;
    leak = suspect;
    entry =
        Collector.register(
            this,
            () -> {
              release(id);
              if (suspect != null) {
                suspect.report();
              }
            });
  }

  private Handle(long id) {
    this.id = id;
    entry = null;
    leak = null;
  }

  /** Returns a handle for an object that lasts as long as the process, such as a device. */
  public static Handle permanent(long id) {
    return new Handle(id);
  }

  /** Returns the id. Whoever passes that on must keep this handle reachable meanwhile. */
  public long id() {
    return id;
  }

  /** Returns the driver's own handle of the object, for other bindings. */
  public long driverAddress() {
    return driverAddress(this);
  }

  private static native long driverAddress(Handle object);

  /** Releases the object, without waiting for the device. Closing it again does nothing. */
  public void close() {
    allowLeak();
    abandon();
  }

  /** Releases the object as the garbage collector would, which checked mode reports. */
  void abandon() {
    isClosed = true;
    if (entry != null) {
      entry.release();
    }
  }

  /** Keeps checked mode from reporting that the object was never closed. */
  public void allowLeak() {
    if (leak != null) {
      leak.dismiss();
    }
  }

  /** Returns whether {@link #close} has been called. */
  public boolean isClosed() {
    return isClosed;
  }

  private static native void release(long id);
}
