package dev.clu;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Code from which kernels are made, once it is built. Its kernels keep working after it is closed
 * or built again.
 *
 * <p>Thread-safe. Its creator closes it, or else the garbage collector does; use after that is an
 * {@link IllegalStateException}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLProgram implements AutoCloseable {
  /** How a program's latest build went for one device. */
  public enum BuildStatus {
    /** There was none, or it left the device out. */
    NONE,
    /** It succeeded. */
    SUCCESS,
    /** It failed. */
    ERROR
  }

  final Handle handle;

  /** Read again at each build, for their headers; none if the code is already compiled. */
  private final CLSource[] sources;

  private CLProgram(CLContext context, LongFunction<Long> create, CLSource... sources) {
    handle = new Handle(this, context.handle.use(context, create));
    this.sources = sources;
  }

  static CLProgram ofSources(CLContext context, CLSource... sources) {
    CLSource[] copy = List.of(sources).toArray(CLSource[]::new);
    return new CLProgram(context, id -> fromSources(id, copy), copy);
  }

  static CLProgram ofBinary(CLContext context, CLDevice device, ByteBuffer binary) {
    return new CLProgram(context, id -> fromBinary(id, device.id, remaining(binary)));
  }

  static CLProgram ofSpirv(CLContext context, ByteBuffer module) {
    return new CLProgram(context, id -> fromSpirv(id, remaining(module)));
  }

  /** Returns a kernel of the context's one build of {@code source}. */
  static CLKernel kernelOf(CLContext context, CLSource source, String name) {
    requireNonNull(name, "kernelName");
    CLSource[] sources = {source};
    return new CLKernel(
        context.handle.use(
            context, id -> sharedKernel(id, sources, name, cacheMode(), cacheFolder())),
        name);
  }

  /**
   * Builds it for all of its devices, with no options.
   *
   * @return this program
   * @throws CLBuildException if it doesn't compile
   */
  public CLProgram build() {
    return build("");
  }

  /**
   * Builds it, in place of any earlier build.
   *
   * @param options such as {@code -D N=4 -I "my headers" -cl-fast-relaxed-math}; null for none
   * @param devices some of its {@linkplain #getDevices() devices}; none, or null, means all
   * @return this program
   * @throws CLBuildException if it doesn't compile
   */
  public CLProgram build(@Nullable String options, CLDevice @Nullable ... devices) {
    int[] ids = devices == null ? new int[0] : CLDevice.ids(Arrays.asList(devices));
    compile(handle.id, options == null ? "" : options, ids, sources, cacheMode(), cacheFolder());
    return this;
  }

  /**
   * Returns a new kernel, with arguments of its own.
   *
   * @throws IllegalArgumentException if there is none of this name; the message lists the names
   * @throws IllegalStateException if the program hasn't been built
   */
  public CLKernel createKernel(String name) {
    return new CLKernel(instantiate(handle.id, requireNonNull(name, "name")), name);
  }

  /**
   * Returns a new kernel for each kernel function.
   *
   * @throws IllegalStateException if the program hasn't been built
   */
  public List<CLKernel> createAllKernels() {
    return Arrays.stream(kernelNames(handle.id)).map(this::createKernel).toList();
  }

  /** Returns its sources as one text, without their headers; empty if it has none. */
  public String getSource() {
    return source(handle.id);
  }

  /** Returns the devices that it can be built for. */
  public List<CLDevice> getDevices() {
    return CLDevice.byIds(devices(handle.id));
  }

  /**
   * Returns how the latest build went for {@code device}.
   *
   * @throws IllegalArgumentException if that is not one of its devices
   */
  public BuildStatus getBuildStatus(CLDevice device) {
    return BuildStatus.valueOf(outcome(handle.id, requireNonNull(device, "device").id)[0]);
  }

  /**
   * Returns the compiler's output for {@code device} in the latest build: errors or warnings.
   *
   * @throws IllegalArgumentException if that is not one of its devices
   */
  public String getBuildLog(CLDevice device) {
    return outcome(handle.id, requireNonNull(device, "device").id)[1];
  }

  /**
   * Returns the compiled code for {@link CLU#createProgramFromBinary}, wrapped with a checksum, the
   * driver's version and the kernels' signatures. Every later release of CLU reads it.
   *
   * @throws IllegalStateException if the program hasn't been built
   * @throws IllegalArgumentException if it was built for other devices
   */
  public ByteBuffer getBinary(CLDevice device) {
    return ByteBuffer.wrap(binary(handle.id, requireNonNull(device, "device").id, true));
  }

  /** Does {@link #getBinary} without the wrapping, for other tools: PTX on NVIDIA, for example. */
  public ByteBuffer getDriverBinary(CLDevice device) {
    return ByteBuffer.wrap(binary(handle.id, requireNonNull(device, "device").id, false));
  }

  /**
   * Returns its {@code cl_program}, for other bindings. It is the latest build's, and valid until
   * the next.
   */
  public long getHandle() {
    return handle.raw(this);
  }

  /** Releases it. The compiled code stays until its last kernel is closed too. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "CLProgram" + Arrays.toString(sources);
  }

  private static String cacheMode() {
    return Settings.choice("clu.cache", "auto", "on", "off");
  }

  private static String cacheFolder() {
    return Settings.cacheFolder().resolve("binaries").toString();
  }

  private static byte[] remaining(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  private static native long fromSources(long context, CLSource[] sources);

  private static native long fromBinary(long context, int device, byte[] binary);

  private static native long fromSpirv(long context, byte[] module);

  private static native long sharedKernel(
      long context, CLSource[] source, String name, String cacheMode, String cacheFolder);

  private native void compile(
      long program,
      String options,
      int[] devices,
      CLSource[] sources,
      String cacheMode,
      String cacheFolder);

  private native int[] devices(long program);

  private native byte[] binary(long program, int device, boolean wrapped);

  private native String[] outcome(long program, int device);

  private native long instantiate(long program, String name);

  private native String[] kernelNames(long program);

  private native String source(long program);
}
