package dev.clu;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel function with arguments of its own, ready for {@link CLCommandQueue#launch}.
 *
 * <p>It keeps its buffer arguments from the garbage collector, but not from {@code close()}.
 * Threads that share a kernel should pass their arguments to {@code launch}, which is atomic.
 *
 * <p>Its creator closes it, or else the garbage collector does; use after that is an {@link
 * IllegalStateException}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLKernel implements AutoCloseable {
  /** Places in the array that {@link #limits} returns. */
  private static final int MAX_GROUP_SIZE = 0;

  private static final int GROUP_SIZE_MULTIPLE = 1;
  private static final int LOCAL_MEMORY = 2;
  private static final int PRIVATE_MEMORY = 3;
  private static final int REQUIRED_LOCAL_SIZE = 4;

  final Handle handle;
  final Arguments arguments;
  private final String name;

  CLKernel(long id, String name) {
    handle = new Handle(this, id);
    this.name = name;
    arguments = new Arguments(name, parameters(id), layout(id));
    attach(id, arguments.block);
  }

  /** Returns the function's name. */
  public String getName() {
    return name;
  }

  /** Returns its parameters, in order. */
  public List<CLParameter> getParameters() {
    return arguments.parameters();
  }

  /** Returns the devices that its program was built for. */
  public List<CLDevice> getDevices() {
    return CLDevice.byIds(devices(handle.id));
  }

  /**
   * Sets one argument, by the rules of {@link CLU#setKernelArgs}.
   *
   * @throws IllegalArgumentException if there is no such parameter, or the value doesn't suit it
   */
  public void setArg(int index, @Nullable Object value) {
    synchronized (arguments) {
      arguments.pack(index, value);
      apply(handle.id, index, index + 1, -1);
      arguments.applied(index, value);
    }
  }

  /**
   * Sets the argument whose parameter has this name, by the rules of {@link CLU#setKernelArgs}.
   *
   * @throws IllegalArgumentException if there is no such parameter, or the value doesn't suit it
   */
  public void setArg(String name, @Nullable Object value) {
    setArg(arguments.indexOf(requireNonNull(name, "name")), value);
  }

  void setArgs(@Nullable Object[] values) {
    synchronized (arguments) {
      long changed = arguments.packAll(values);
      apply(handle.id, 0, values.length, changed);
      arguments.appliedAll(values, changed);
    }
  }

  /** Returns the largest work-group that the driver vouches for on all of its devices. */
  public long getMaxWorkGroupSize() {
    return getDevices().stream().mapToLong(this::getMaxWorkGroupSize).min().orElseThrow();
  }

  /**
   * Returns the largest work-group that the driver vouches for on {@code device}.
   *
   * @throws IllegalArgumentException if it wasn't built for that device
   */
  public long getMaxWorkGroupSize(CLDevice device) {
    return limitsOn(device)[MAX_GROUP_SIZE];
  }

  /**
   * Returns the number whose multiples make the best work-group sizes on {@code device}.
   *
   * @throws IllegalArgumentException if it wasn't built for that device
   */
  public long getPreferredWorkGroupSizeMultiple(CLDevice device) {
    return limitsOn(device)[GROUP_SIZE_MULTIPLE];
  }

  /**
   * Returns the bytes of its {@code local} variables on {@code device}, without its arguments.
   *
   * @throws IllegalArgumentException if it wasn't built for that device
   */
  public long getLocalMemorySize(CLDevice device) {
    return limitsOn(device)[LOCAL_MEMORY];
  }

  /**
   * Returns the bytes of private memory that each work-item uses on {@code device}.
   *
   * @throws IllegalArgumentException if it wasn't built for that device
   */
  public long getPrivateMemorySize(CLDevice device) {
    return limitsOn(device)[PRIVATE_MEMORY];
  }

  /** Returns the three sizes of its {@code reqd_work_group_size}; none if it declares none. */
  public long[] getRequiredWorkGroupSize() {
    long[] limits = limitsOn(getDevices().get(0));
    return Arrays.copyOfRange(limits, REQUIRED_LOCAL_SIZE, limits.length);
  }

  /**
   * Returns its {@code cl_kernel}, for other bindings. From now on every argument that is set
   * reaches the driver, changed or not, and a launch trusts that the others were set through the
   * handle.
   */
  public long getHandle() {
    synchronized (arguments) {
      arguments.isExposed = true;
      return handle.raw(this);
    }
  }

  /** Returns whether it has been closed. */
  public boolean isReleased() {
    return handle.isClosed();
  }

  /** Releases it. Launches that are already queued still run. */
  @Override
  public void close() {
    handle.close();
    synchronized (arguments) {
      arguments.releaseAll();
    }
  }

  /** Returns its signature, such as {@code scale(float a, global float* x)}. */
  @Override
  public String toString() {
    return arguments.toString();
  }

  private long[] limitsOn(CLDevice device) {
    return limits(handle.id, requireNonNull(device, "device").id);
  }

  private native CLParameter[] parameters(long kernel);

  private native int[] layout(long kernel);

  private native void attach(long kernel, ByteBuffer block);

  private native void apply(long kernel, int from, int to, long changed);

  private native long[] limits(long kernel, int device);

  private native int[] devices(long kernel);
}
