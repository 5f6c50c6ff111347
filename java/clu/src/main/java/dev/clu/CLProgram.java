package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.CacheSettings;
import dev.clu.internal.Handle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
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

  /** How the latest build went for one device. */
  private record Outcome(BuildStatus status, String log) {}

  final Handle handle;
  final CLContext context;

  /** Read again at each build, for their headers; none if the code is already compiled. */
  private final CLSource[] sources;

  /** What it was made of, for {@link #toString}. */
  private final String origin;

  private CLProgram(CLContext context, long id, String origin, CLSource... sources) {
    this.context = context;
    handle = new Handle(id, CLProgram.class);
    this.origin = origin;
    this.sources = sources;
  }

  static CLProgram ofSources(CLContext context, CLSource... sources) {
    CLSource[] copy = List.of(sources).toArray(CLSource[]::new);
    return new CLProgram(context, fromSources(context.handle, copy), Arrays.toString(copy), copy);
  }

  static CLProgram ofBinary(CLContext context, CLDevice device, ByteBuffer binary) {
    return new CLProgram(
        context, fromBinary(context.handle, device.handle, remaining(binary)), "[a binary]");
  }

  static CLProgram ofSpirv(CLContext context, ByteBuffer module) {
    return new CLProgram(context, fromSpirv(context.handle, remaining(module)), "[SPIR-V]");
  }

  /**
   * Links object code and libraries into a program that is ready for {@link #createKernel}, on the
   * devices that they all have code for. {@link #build(String, CLDevice...)} links it again, with
   * options for the linker.
   *
   * @throws CLBuildException if a function is defined twice, or is called and defined nowhere
   * @throws IllegalArgumentException if there are no parts, or they have no device in common
   */
  public static CLProgram link(CLObjectCode... parts) {
    long id = fromParts(CLObjectCode.handles(parts));
    CLProgram program = new CLProgram(parts[0].context, id, Arrays.toString(parts));
    try {
      return program.build();
    } catch (RuntimeException e) {
      program.close();
      throw e;
    }
  }

  /** Returns a kernel of the context's one build of {@code source}. */
  static CLKernel kernelOf(CLContext context, CLSource source, String name) {
    requireNonNull(name, "kernelName");
    CLSource[] sources = {source};
    return new CLKernel(
        context.owner, sharedKernel(context.handle, sources, name, CacheSettings.current()), name);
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
    Handle[] chosen = handlesOf(devices);
    buildExecutable(
        handle, options == null ? "" : options, chosen, sources, CacheSettings.current());
    return this;
  }

  /** Does {@link #compile(String, CLDevice...)} for all of its devices, with no options. */
  public CLObjectCode compile() {
    return compile("");
  }

  /**
   * Compiles it for a later {@link #link}, so it may call functions that it doesn't define. A
   * program of what {@link CLObjectCode#getBinary} gave returns that code. Its latest build stays
   * as it is.
   *
   * @param options as for {@link #build(String, CLDevice...)}, and so are the devices
   * @throws CLBuildException if it doesn't compile
   * @throws UnsupportedOperationException if a device has no linker
   */
  public CLObjectCode compile(@Nullable String options, CLDevice @Nullable ... devices) {
    String text = options == null ? "" : options;
    return new CLObjectCode(context, compileObjectCode(handle, text, handlesOf(devices), sources));
  }

  /**
   * Returns a new kernel, with arguments of its own.
   *
   * @throws IllegalArgumentException if there is none of this name; the message lists the names
   * @throws IllegalStateException if the program hasn't been built
   */
  public CLKernel createKernel(String name) {
    return new CLKernel(context.owner, instantiate(handle, requireNonNull(name, "name")), name);
  }

  /**
   * Returns a new kernel for each kernel function.
   *
   * @throws IllegalStateException if the program hasn't been built
   */
  public List<CLKernel> createAllKernels() {
    return kernelNames().stream().map(this::createKernel).toList();
  }

  /**
   * Returns an implementation of the interface {@code type}, whose abstract methods each launch the
   * kernel of their name:
   *
   * <pre>{@code
   * interface Blas {
   *   void saxpy(CLRange range, float a, CLBuffer<float[]> x, CLBuffer<float[]> y);
   * }
   *
   * program.bind(Blas.class).saxpy(CLRange.of(count), 2f, in, out);
   * }</pre>
   *
   * <p>A method takes a range, and then the kernel's arguments. It may take a {@link
   * CLCommandQueue} first, in place of the default one, and may return a {@link CLEvent}. Its name
   * may have an underscore after the kernel's, for a word that Java reserves.
   *
   * <p>The result is thread-safe, and has kernels of its own. A method {@code close()} releases
   * them; without one, the garbage collector does.
   *
   * @throws IllegalArgumentException if a method doesn't fit its kernel; the message lists all such
   * @throws IllegalStateException if the program hasn't been built
   */
  public <T> T bind(Class<T> type) {
    return BoundKernels.bind(this, requireNonNull(type, "type"));
  }

  /**
   * Returns the Java source of an interface for {@link #bind}, with a method for each kernel and a
   * record for each struct. A struct that no record has the layout of is given as bytes.
   *
   * @param name the interface's name; what Java doesn't allow in it is replaced
   * @throws IllegalStateException if the program hasn't been built
   */
  public String getInterfaceSource(String name) {
    requireNonNull(name, "name");
    List<CLKernel> kernels = createAllKernels();
    try {
      return InterfaceSource.of(name, kernels);
    } finally {
      kernels.forEach(CLKernel::close);
    }
  }

  List<String> kernelNames() {
    return List.of(listKernels(handle));
  }

  /** Returns its sources as one text, without their headers; empty if it has none. */
  public String getSource() {
    return source(handle);
  }

  /** Returns the devices that it can be built for. */
  public List<CLDevice> getDevices() {
    return CLDevice.byIds(devices(handle));
  }

  /**
   * Returns how the latest build went for {@code device}.
   *
   * @throws IllegalArgumentException if that is not one of its devices
   */
  public BuildStatus getBuildStatus(CLDevice device) {
    return outcome(handle, requireNonNull(device, "device").handle).status;
  }

  /**
   * Returns the compiler's output for {@code device} in the latest build: errors or warnings.
   *
   * @throws IllegalArgumentException if that is not one of its devices
   */
  public String getBuildLog(CLDevice device) {
    return outcome(handle, requireNonNull(device, "device").handle).log;
  }

  /**
   * Returns the compiled code for {@link CLU#createProgramFromBinary}, wrapped with a checksum, the
   * driver's version and the kernels' signatures. Every later release of CLU reads it.
   *
   * @throws IllegalStateException if the program hasn't been built
   * @throws IllegalArgumentException if it was built for other devices
   */
  public ByteBuffer getBinary(CLDevice device) {
    return ByteBuffer.wrap(binary(handle, requireNonNull(device, "device").handle, true));
  }

  /** Returns the driver's own binary with no wrapping, for other tools: PTX on NVIDIA, say. */
  public ByteBuffer getDriverBinary(CLDevice device) {
    return ByteBuffer.wrap(binary(handle, requireNonNull(device, "device").handle, false));
  }

  /**
   * Returns its {@code cl_program}, for other bindings. It is the latest build's, and valid until
   * the next.
   */
  public long getHandle() {
    return handle.driverAddress();
  }

  /** Releases it. The compiled code stays until its last kernel is closed too. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "CLProgram" + origin;
  }

  private static Handle[] handlesOf(CLDevice @Nullable [] devices) {
    return CLDevice.handles(devices == null ? List.of() : Arrays.asList(devices));
  }

  private static byte[] remaining(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  private static native long fromSources(Handle context, CLSource[] sources);

  private static native long fromBinary(Handle context, Handle device, byte[] binary);

  private static native long fromSpirv(Handle context, byte[] module);

  private static native long fromParts(Handle[] parts);

  private static native long compileObjectCode(
      Handle program, String options, Handle[] devices, CLSource[] sources);

  private static native long sharedKernel(
      Handle context, CLSource[] sources, String name, CacheSettings cache);

  private static native void buildExecutable(
      Handle program, String options, Handle[] devices, CLSource[] sources, CacheSettings cache);

  private static native long[] devices(Handle program);

  private static native byte[] binary(Handle program, Handle device, boolean isWrapped);

  private static native Outcome outcome(Handle program, Handle device);

  private static native long instantiate(Handle program, String name);

  private static native String[] listKernels(Handle program);

  private static native String source(Handle program);
}
