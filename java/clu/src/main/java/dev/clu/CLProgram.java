package dev.clu;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Code from which kernels are made, once it is built. Its kernels keep working after it is closed
 * or built again.
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLProgram implements AutoCloseable {
  private final Handle handle;
  private final CLContext context;
  private final CLSource[] sources;

  CLProgram(CLContext context, CLSource... sources) {
    this.sources = List.of(sources).toArray(CLSource[]::new);
    handle = new Handle(this, fromSources(context.handle.id, this.sources));
    this.context = context;
  }

  /**
   * Builds it for all of the context's devices, with no options.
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
   * @param devices some of the context's devices; none, or null, means all
   * @return this program
   * @throws CLBuildException if it doesn't compile
   */
  public CLProgram build(@Nullable String options, CLDevice @Nullable ... devices) {
    int[] ids = devices == null ? new int[0] : CLDevice.ids(Arrays.asList(devices));
    compile(handle.id, options == null ? "" : options, ids, sources);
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

  /** Returns its sources as one text, without their headers. */
  public String getSource() {
    return source(handle.id);
  }

  /** Returns the devices that it can be built for. */
  public List<CLDevice> getDevices() {
    return context.getDevices();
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

  private static native long fromSources(long context, CLSource[] sources);

  private native void compile(long program, String options, int[] devices, CLSource[] sources);

  private native long instantiate(long program, String name);

  private native String[] kernelNames(long program);

  private native String source(long program);
}
