package dev.clu.bench;

import dev.clu.CLCommandQueue;
import dev.clu.CLU;
import org.jocl.NativePointerObject;
import org.jocl.cl_command_queue;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * The base of the JMH benchmarks. CLU, LWJGL and JOCL share its context and queue, so that only the
 * binding differs. A benchmark is named for its work and then its binding.
 */
@State(Scope.Thread)
public abstract class Bench {
  final CLU clu = CLU.shared();
  final CLCommandQueue queue = clu.getCommandQueue();
  final long rawQueue = queue.getHandle();
  final cl_command_queue joclQueue = forJocl(new cl_command_queue(), rawQueue);

  /** For JMH. */
  protected Bench() {}

  /** Stores an OpenCL handle in a JOCL object by reflection, as JOCL has no public way to do so. */
  static <T extends NativePointerObject> T forJocl(T object, long handle) {
    try {
      var field = NativePointerObject.class.getDeclaredField("nativePointer");
      field.setAccessible(true);
      field.setLong(object, handle);
      return object;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Throws if a call through LWJGL or JOCL failed, which would otherwise look like a fast call. */
  static void check(int status) {
    if (status != 0) {
      throw new IllegalStateException("OpenCL status " + status);
    }
  }
}
