package dev.clu;

import dev.clu.internal.Handle;
import dev.clu.internal.Waits;
import java.util.List;

/**
 * The devices that share a {@link CLU}'s buffers and programs. It is borrowed from that CLU.
 *
 * <p>Thread-safe. It lasts until its CLU is shut down and all that was made in it is closed.
 */
public final class CLContext implements AutoCloseable {
  private static final boolean HAS_FLIGHT_RECORDER =
      ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  final Handle handle;
  final CLU owner;
  private final List<CLDevice> devices;

  CLContext(CLU owner, List<CLDevice> devices, long[] properties) {
    this.owner = owner;
    this.devices = List.copyOf(devices);
    handle = new Handle(open(CLDevice.handles(devices), properties), CLU.class);
    if (HAS_FLIGHT_RECORDER) {
      FlightListener.watch();
    }
  }

  /** Returns its devices; the first is the default queue's. */
  public List<CLDevice> getDevices() {
    return devices;
  }

  /** Returns its {@code cl_context}, for other bindings. Don't release it. */
  public long getHandle() {
    return handle.driverAddress();
  }

  /** Does nothing; {@link CLU#shutdown()} gives the context up. */
  @Override
  public void close() {}

  /** Waits for the work on every queue, except what waits for a user event. */
  void finish() {
    if (Waits.isVirtual()) {
      Waits.call(() -> settle(handle));
    } else {
      settle(handle);
    }
  }

  @Override
  public String toString() {
    return "CLContext" + devices;
  }

  private static native long open(Handle[] devices, long[] properties);

  private static native void settle(Handle context);
}
