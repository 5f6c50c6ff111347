package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel function with arguments of its own, ready for {@link CLCommandQueue#launch}.
 *
 * <p>Each argument must suit its parameter:
 *
 * <ul>
 *   <li>An integer takes any boxed integer, {@code Character} or {@code Boolean} whose value fits.
 *       At equal width the bits pass, so {@code -1} is a valid {@code uint}.
 *   <li>{@code half}, {@code float} and {@code double} take a {@code Float} or a boxed integer;
 *       only {@code double} takes a {@code Double}.
 *   <li>A vector takes an array of its element type and length.
 *   <li>A {@code global} or {@code constant} pointer takes a {@link CLBuffer} of its element type
 *       that holds whole vectors, a byte buffer, or null.
 *   <li>A {@code local} pointer takes a {@link CLLocal}.
 *   <li>A struct takes a {@linkplain CLType#of record} of its layout or an array of its size, and a
 *       pointer to one takes a buffer of such records or of any numbers.
 *   <li>An image takes a {@link CLImage} of its kind, and a sampler a {@link CLSampler}.
 * </ul>
 *
 * <p>It keeps its buffer arguments from the garbage collector, but not from {@code close()}.
 * Threads that share a kernel should pass their arguments to {@code launch}, which is atomic.
 *
 * <p>Its creator closes it, or else the garbage collector does; use after that is an {@link
 * IllegalStateException}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLKernel implements AutoCloseable {
  /** What it needs and allows on one device. */
  private record Limits(
      long maxGroupSize, long groupSizeMultiple, long localMemory, long privateMemory) {}

  final Handle handle;
  final Arguments arguments;
  private final CLU clu;
  private final String name;

  CLKernel(CLU clu, long id, String name) {
    this.clu = clu;
    handle = new Handle(id, CLKernel.class);
    this.name = name;
    arguments = new Arguments(handle, name, parameters(handle));
  }

  /** Returns the CLU that made it, which may have been shut down since. */
  public CLU getCLU() {
    return clu;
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
    return CLDevice.byIds(devices(handle));
  }

  /**
   * Sets one argument, by the rules of {@link CLU#setKernelArgs}.
   *
   * @throws IllegalArgumentException if there is no such parameter, or the value doesn't suit it
   */
  public void setArg(int index, @Nullable Object value) {
    arguments.set(index, value);
  }

  /**
   * Sets the argument whose parameter has this name, by the rules of {@link CLU#setKernelArgs}.
   *
   * @throws IllegalArgumentException if there is no such parameter, or the value doesn't suit it
   */
  public void setArg(String name, @Nullable Object value) {
    setArg(arguments.indexOf(requireNonNull(name, "name")), value);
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
    return limitsOn(device).maxGroupSize;
  }

  /**
   * Returns the number whose multiples make the best work-group sizes on {@code device}.
   *
   * @throws IllegalArgumentException if it wasn't built for that device
   */
  public long getPreferredWorkGroupSizeMultiple(CLDevice device) {
    return limitsOn(device).groupSizeMultiple;
  }

  /**
   * Returns the bytes of its {@code local} variables on {@code device}, without its arguments.
   *
   * @throws IllegalArgumentException if it wasn't built for that device
   */
  public long getLocalMemorySize(CLDevice device) {
    return limitsOn(device).localMemory;
  }

  /**
   * Returns the bytes of private memory that each work-item uses on {@code device}.
   *
   * @throws IllegalArgumentException if it wasn't built for that device
   */
  public long getPrivateMemorySize(CLDevice device) {
    return limitsOn(device).privateMemory;
  }

  /**
   * Returns the work-items in a sub-group on {@code device}, in work-groups of these sizes. A
   * group's last sub-group may have fewer.
   *
   * @throws UnsupportedOperationException if the device has no {@linkplain
   *     CLDevice.Feature#SUB_GROUPS sub-groups}
   * @throws IllegalArgumentException if it wasn't built for that device, or no work-group there has
   *     these sizes
   */
  public long getSubGroupSize(CLDevice device, long... localSizes) {
    requireNonNull(localSizes, "localSizes");
    return subGroupSize(handle, requireNonNull(device, "device").handle, localSizes);
  }

  /** Returns the three sizes of its {@code reqd_work_group_size}; none if it declares none. */
  public long[] getRequiredWorkGroupSize() {
    return requiredLocalSize(handle);
  }

  /**
   * Returns its {@code cl_kernel}, for other bindings. From now on every argument that is set
   * reaches the driver, changed or not, and a launch trusts that the others were set through the
   * handle.
   */
  public long getHandle() {
    return handle.driverAddress();
  }

  /** Returns whether it has been closed. */
  public boolean isReleased() {
    return handle.isClosed();
  }

  /** Releases it. Launches that are already queued still run. */
  @Override
  public void close() {
    handle.close();
    arguments.releaseAll();
  }

  /** Returns its signature, such as {@code scale(float a, global float* x)}. */
  @Override
  public String toString() {
    return arguments.toString();
  }

  private Limits limitsOn(CLDevice device) {
    return limits(handle, requireNonNull(device, "device").handle);
  }

  private static native CLParameter[] parameters(Handle kernel);

  private static native Limits limits(Handle kernel, Handle device);

  private static native long[] requiredLocalSize(Handle kernel);

  private static native long[] devices(Handle kernel);

  private static native long subGroupSize(Handle kernel, Handle device, long[] local);
}
