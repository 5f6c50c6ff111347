package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Settings;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A device that is ready for work: a context, a default queue, and the maker of kernels and
 * buffers.
 *
 * <pre>{@code
 * try (CLU clu = CLU.open();
 *      CLKernel saxpy = clu.createKernel("saxpy.cl", "saxpy");
 *      CLBuffer<float[]> x = clu.createMem(xs);
 *      CLBuffer<float[]> y = clu.createMem(ys)) {
 *   clu.getCommandQueue().launch(saxpy, CLRange.of(xs.length), 2f, x, y);
 *   float[] result = y.read();
 * }
 * }</pre>
 *
 * <p>Thread-safe. The caller closes it, and each kernel, program, buffer, image, sampler, queue and
 * event that it creates; the {@linkplain dev.clu package} has the rules for closing and for
 * exceptions. Once it is shut down, creating anything is an {@link IllegalStateException}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLU implements AutoCloseable {
  /** Whether queues record the times of their commands; set by {@code -Dclu.profiling=true}. */
  public static final boolean PROFILING = Boolean.parseBoolean(Settings.get("clu.profiling"));

  private static @Nullable CLU shared;

  private final CLContext context;
  private final CLCommandQueue queue;
  private final Companions companions = new Companions();
  private final AtomicBoolean isShutDown = new AtomicBoolean();
  private volatile boolean isShared;

  /**
   * Opens a device by its indexes.
   *
   * @param platformIndex a place in {@link CLPlatform#all()}
   * @param deviceIndex a place among that platform's devices
   * @param clContextProperties id and value pairs for {@code clCreateContext}, or null. The
   *     platform's entry and a final 0 are optional. Handles among the values are not checked.
   * @throws CLUnavailableException if there is no OpenCL device at all
   * @throws IllegalArgumentException if there is none at these indexes; the message lists them
   */
  public CLU(int platformIndex, int deviceIndex, long @Nullable [] clContextProperties) {
    this(List.of(CLDevice.at(platformIndex, deviceIndex)), clContextProperties);
  }

  private CLU(List<CLDevice> devices, long @Nullable [] properties) {
    context = new CLContext(this, devices, properties == null ? new long[0] : properties);
    try {
      queue = new CLCommandQueue(context, devices.get(0), true, List.of());
    } catch (RuntimeException e) {
      context.handle.close();
      throw e;
    }
  }

  /**
   * Opens the device that {@code clu.device} or {@code CLU_DEVICE} {@linkplain CLDevice#find
   * describes}, or else the fastest in a stored {@linkplain CLSelector selection} that covers the
   * present devices, or else the strongest GPU, or else the CPU. It never runs a benchmark.
   *
   * @throws CLUnavailableException if there is no such device; the message says what to do
   */
  public static CLU open() {
    return open(CLSelector.preferredDevice());
  }

  /**
   * Opens devices of one platform in one context. The default queue is on the first.
   *
   * @throws IllegalArgumentException if they are on different platforms, or one is repeated
   */
  public static CLU open(CLDevice device, CLDevice... more) {
    requireNonNull(device, "device");
    return new CLU(Stream.concat(Stream.of(device), List.of(more).stream()).toList(), null);
  }

  /**
   * Returns one CLU for all code that shares this copy of the library, such as an application's
   * plug-ins. It is {@linkplain #open() opened} on first use; shutting it down does nothing.
   *
   * @throws CLUnavailableException if there is no device
   */
  public static synchronized CLU shared() {
    if (shared == null) {
      CLU opened = open();
      opened.isShared = true;
      opened.context.handle.allowLeak();
      shared = opened;
    }
    return shared;
  }

  /** Returns whether there is a device that can run kernels. It never throws. */
  public static boolean isAvailable() {
    return CLDevice.exists();
  }

  /** Returns the default queue's device. */
  public CLDevice getDevice() {
    return queue.getDevice();
  }

  /** Returns the context, which is borrowed: closing it does nothing. */
  public CLContext getContext() {
    requireOpen();
    return context;
  }

  /** Returns the default queue, which is borrowed: closing it does nothing. */
  public CLCommandQueue getCommandQueue() {
    requireOpen();
    return queue;
  }

  /** Returns a new queue, set up exactly like the default one, that the caller closes. */
  public CLCommandQueue createCommandQueue() {
    return createCommandQueue(getDevice());
  }

  /**
   * Returns a new queue for any of the context's devices, that the caller closes.
   *
   * @throws UnsupportedOperationException if the device lacks an option
   * @throws IllegalArgumentException if it is not one of the context's
   */
  public CLCommandQueue createCommandQueue(CLDevice device, CLCommandQueue.Option... options) {
    return new CLCommandQueue(
        getContext(), requireNonNull(device, "device"), false, List.of(options));
  }

  /** Returns a new event that commands can wait for, and that the caller decides. */
  public CLUserEvent createUserEvent() {
    return new CLUserEvent(getContext(), Caller.place());
  }

  /**
   * Waits for queued work, and begins to record where the time goes. The caller closes the trace.
   */
  public CLTrace trace() {
    return new CLTrace(getContext(), null);
  }

  /**
   * Does {@link #trace()}, and writes the timeline over {@code file}, in Chrome's trace format.
   *
   * @throws IllegalArgumentException if the file can't be written
   */
  public CLTrace trace(Path file) {
    return new CLTrace(getContext(), requireNonNull(file, "file"));
  }

  /**
   * Returns its one companion of this class, which {@code maker} makes on first use. A library
   * keeps its kernels and buffers in a companion, which is closed when the CLU is shut down, before
   * any that was made earlier. One that keeps spare memory should be a {@link CLTrimmable}.
   */
  public <C extends AutoCloseable> C getCompanion(Class<C> kind, Function<CLU, C> maker) {
    requireOpen();
    return companions.get(kind, () -> maker.apply(this));
  }

  /** Returns whether kernels on the default queue's device can compute with {@code double}. */
  public boolean supportsDoublePrecision() {
    return getDevice().supports(CLDevice.Feature.DOUBLE);
  }

  /**
   * Builds a source file and returns a new instance of one of its kernels. The builds of open
   * kernels and of the last 32 texts are reused; an edited file or header gives the new code.
   *
   * @param fileName a file; else a resource of the caller's module or class loader, from the root
   *     or beside the caller; else a resource of the context class loader
   * @throws CLBuildException if it doesn't compile
   * @throws IllegalArgumentException if the file or the kernel doesn't exist
   */
  public CLKernel createKernel(String fileName, String kernelName) {
    requireOpen();
    requireNonNull(fileName, "fileName");
    return CLProgram.kernelOf(context, CLSource.locate(fileName, Caller.type()), kernelName);
  }

  /**
   * Builds OpenCL C source and returns a new instance of the kernel with this name. It reuses
   * builds as {@link #createKernel} does.
   *
   * @param programName what compiler messages call the source
   * @throws CLBuildException if it doesn't compile
   * @throws IllegalArgumentException if the kernel doesn't exist
   */
  public CLKernel createKernelFromString(String source, String programName, String kernelName) {
    requireNonNull(source, "source");
    return CLProgram.kernelOf(
        getContext(), CLSource.of(requireNonNull(programName, "programName"), source), kernelName);
  }

  /**
   * Returns a program, not yet built, of sources that are compiled as one text, in order.
   *
   * @throws IllegalArgumentException if there are none, or a file can't be read
   */
  public CLProgram createProgram(CLSource... sources) {
    return CLProgram.ofSources(getContext(), sources);
  }

  /**
   * Returns a program of the {@code remaining()} bytes of {@code binary}. It needs {@code build}
   * only to be given options.
   *
   * @param binary what {@link CLProgram#getBinary} gave, or a driver's bare bytes. Those can't be
   *     checked, and damaged ones may crash the driver.
   * @throws CLException if it is damaged, or is for another device or driver version
   */
  public CLProgram createProgramFromBinary(CLDevice device, ByteBuffer binary) {
    return CLProgram.ofBinary(
        getContext(), requireNonNull(device, "device"), requireNonNull(binary, "binary"));
  }

  /**
   * Returns a program of the {@code remaining()} bytes of a SPIR-V module. It needs {@code build}
   * only to be given options.
   *
   * @throws UnsupportedOperationException if none of the context's devices takes SPIR-V
   */
  public CLProgram createProgramFromSpirv(ByteBuffer module) {
    return CLProgram.ofSpirv(getContext(), requireNonNull(module, "module"));
  }

  /** Returns a new buffer with a copy of {@code array}. */
  public CLBuffer<byte[]> createMem(byte[] array) {
    return CLBuffer.copyOf(getCommandQueue(), CLType.BYTE, array);
  }

  /** Returns a new buffer with a copy of {@code array}. */
  public CLBuffer<short[]> createMem(short[] array) {
    return CLBuffer.copyOf(getCommandQueue(), CLType.SHORT, array);
  }

  /** Returns a new buffer with a copy of {@code array}, which kernels see as {@code ushort}. */
  public CLBuffer<char[]> createMem(char[] array) {
    return CLBuffer.copyOf(getCommandQueue(), CLType.CHAR, array);
  }

  /** Returns a new buffer with a copy of {@code array}. */
  public CLBuffer<int[]> createMem(int[] array) {
    return CLBuffer.copyOf(getCommandQueue(), CLType.INT, array);
  }

  /** Returns a new buffer with a copy of {@code array}. */
  public CLBuffer<long[]> createMem(long[] array) {
    return CLBuffer.copyOf(getCommandQueue(), CLType.LONG, array);
  }

  /** Returns a new buffer with a copy of {@code array}. */
  public CLBuffer<float[]> createMem(float[] array) {
    return CLBuffer.copyOf(getCommandQueue(), CLType.FLOAT, array);
  }

  /** Returns a new buffer with a copy of {@code array}. */
  public CLBuffer<double[]> createMem(double[] array) {
    return CLBuffer.copyOf(getCommandQueue(), CLType.DOUBLE, array);
  }

  /**
   * Returns a new buffer with a copy of {@code records}, as {@linkplain CLType#of C structs}.
   *
   * @throws IllegalArgumentException if a component has no form in OpenCL C
   */
  public <R extends Record> CLBuffer<R[]> createMem(R[] records) {
    return CLBuffer.copyOfRecords(getCommandQueue(), requireNonNull(records, "records"));
  }

  /**
   * Returns a new buffer of {@code length} zeros.
   *
   * @throws CLException if the device has no room even after forgotten buffers are collected
   */
  public <A> CLBuffer<A> createMem(CLType<A> type, long length) {
    return createMem(type, length, CLAccess.READ_WRITE);
  }

  /** Returns a new buffer of zeros, with a promise of what kernels will do with it. */
  public <A> CLBuffer<A> createMem(CLType<A> type, long length, CLAccess access) {
    return CLBuffer.zeroed(
        getCommandQueue(), requireNonNull(type, "type"), length, requireNonNull(access, "access"));
  }

  /**
   * Returns a buffer that retains a {@code cl_mem} of this context that was made elsewhere. The
   * handle can't be checked: a wrong one may crash the JVM.
   *
   * @throws IllegalArgumentException if its size is not a whole number of elements
   */
  public <A> CLBuffer<A> wrapMem(long clMem, CLType<A> type) {
    return CLBuffer.wrap(getCommandQueue(), clMem, requireNonNull(type, "type"));
  }

  /**
   * Returns a buffer that lies in the {@code remaining()} bytes of a direct buffer. A CPU works on
   * them in place. Other devices may keep a copy, so touch them only while the buffer is mapped.
   *
   * @throws IllegalArgumentException if they don't start at a multiple of 128, are read-only, or
   *     are of an {@code Arena} that can be closed
   */
  public <A> CLBuffer<A> wrapMem(ByteBuffer bytes, CLType<A> type) {
    return CLBuffer.over(getCommandQueue(), bytes, requireNonNull(type, "type"));
  }

  /**
   * Returns {@code size} zero bytes of pinned host memory, in the native order. Transfers to and
   * from it run at the full speed of the bus. It is freed once it and all its views are
   * unreachable.
   *
   * @throws CLException if there is no room
   */
  public ByteBuffer createPinnedMemory(int size) {
    return openPinnedMemory(size).leaveToCollector();
  }

  /**
   * Returns {@code size} zero bytes of pinned host memory that the caller closes.
   *
   * @throws CLException if there is no room
   */
  public CLPinnedMemory openPinnedMemory(int size) {
    return new CLPinnedMemory(getCommandQueue(), size);
  }

  /**
   * Returns a new 2D image of zeros.
   *
   * @throws UnsupportedOperationException if the device has no images, or not this format
   * @throws IllegalArgumentException if a size is outside the device's limits
   */
  public CLImage createImage2D(CLImageFormat format, int width, int height) {
    return CLImage.zeroed(this, CLImage.Kind.IMAGE_2D, format, width, height, 1);
  }

  /** Returns a new 1D image of zeros, by the rules of {@link #createImage2D}. */
  public CLImage createImage1D(CLImageFormat format, int width) {
    return CLImage.zeroed(this, CLImage.Kind.IMAGE_1D, format, width, 1, 1);
  }

  /** Returns a new array of 1D images of zeros, by the rules of {@link #createImage2D}. */
  public CLImage createImage1DArray(CLImageFormat format, int width, int layers) {
    return CLImage.zeroed(this, CLImage.Kind.IMAGE_1D_ARRAY, format, width, layers, 1);
  }

  /** Returns a new 3D image of zeros, by the rules of {@link #createImage2D}. */
  public CLImage createImage3D(CLImageFormat format, int width, int height, int depth) {
    return CLImage.zeroed(this, CLImage.Kind.IMAGE_3D, format, width, height, depth);
  }

  /** Returns a new array of 2D images of zeros, by the rules of {@link #createImage2D}. */
  public CLImage createImage2DArray(CLImageFormat format, int width, int height, int layers) {
    return CLImage.zeroed(this, CLImage.Kind.IMAGE_2D_ARRAY, format, width, height, layers);
  }

  /** Returns the formats that images of {@code kind} may have; none if there are no images. */
  public List<CLImageFormat> getImageFormats(CLImage.Kind kind) {
    return getImageFormats(kind, CLAccess.READ_WRITE);
  }

  /**
   * Returns the formats in which kernels can use images of {@code kind} as {@code access} says. A
   * device may read more formats than it can write, and an image in such a format is read-only.
   */
  public List<CLImageFormat> getImageFormats(CLImage.Kind kind, CLAccess access) {
    return CLImage.formats(getContext(), kind, requireNonNull(access, "access"));
  }

  /**
   * Returns a new sampler.
   *
   * @param normalised whether coordinates run from 0 to 1, and not in pixels
   * @throws UnsupportedOperationException if the device has no images
   */
  public CLSampler createSampler(
      boolean normalised, CLSampler.Addressing addressing, CLSampler.Filter filter) {
    return new CLSampler(getContext(), normalised, addressing, filter);
  }

  /**
   * Sets all of a kernel's arguments, by the {@linkplain CLKernel rules for each kind of
   * parameter}. All are checked against its signature before any is set.
   *
   * @param args one for each parameter; a null array is one null argument
   * @throws IllegalArgumentException if the count or a value is wrong; the message says how to fix
   *     it
   */
  public static void setKernelArgs(CLKernel kernel, @Nullable Object @Nullable ... args) {
    requireNonNull(kernel, "kernel").arguments.setAll(Arguments.orOneNull(args));
  }

  /**
   * Waits for queued work, gives up the context and the default queue, and refuses new work from
   * then on. Kernels and buffers remain their owner's to close, and buffers stay readable. Work
   * that waits for a user event is not waited for, and runs if that is completed.
   *
   * @throws CLException if queued work failed; the CLU is shut down all the same
   */
  public void shutdown() {
    if (!isShared && isShutDown.compareAndSet(false, true)) {
      try (companions) {
        context.finish();
      } finally {
        queue.handle.close();
        context.handle.close();
      }
    }
  }

  /** Waits for queued work and gives up the device, exactly as {@link #shutdown()} does. */
  @Override
  public void close() {
    shutdown();
  }

  @Override
  public String toString() {
    return "CLU" + context.getDevices();
  }

  private void requireOpen() {
    if (isShutDown.get()) {
      throw new IllegalStateException("the CLU has been shut down");
    }
  }
}
