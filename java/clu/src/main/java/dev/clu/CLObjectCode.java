package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Code that has been compiled and not yet linked, or a library of such code.
 *
 * <pre>{@code
 * try (CLObjectCode noise = clu.createProgram(CLSource.resource(Blur.class, "noise.cl")).compile();
 *      CLObjectCode own = program.compile("-D RADIUS=4");
 *      CLProgram linked = CLProgram.link(own, noise)) {
 *   blur = linked.createKernel("blur");
 * }
 * }</pre>
 *
 * <p>Immutable. Its creator closes it, or else the garbage collector does; use after that is an
 * {@link IllegalStateException}. Programs and libraries that were linked from it keep working.
 */
public final class CLObjectCode implements AutoCloseable {
  final CLContext context;
  final Handle handle;
  private final String name;

  CLObjectCode(CLContext context, long id) {
    this.context = context;
    handle = new Handle(id, CLObjectCode.class);
    name = nameOf(handle);
  }

  /**
   * Joins {@code parts} into a library, which may still call functions that it doesn't define.
   *
   * @throws CLBuildException if a function is defined twice
   * @throws IllegalArgumentException if there are no parts, or they have no device in common
   */
  public static CLObjectCode library(CLObjectCode... parts) {
    long id = linkLibrary(handles(parts));
    return new CLObjectCode(parts[0].context, id);
  }

  static Handle[] handles(CLObjectCode... parts) {
    return List.of(parts).stream().map(part -> part.handle).toArray(Handle[]::new);
  }

  /** Returns the devices that it has code for. */
  public List<CLDevice> getDevices() {
    return CLDevice.byIds(devicesOf(handle));
  }

  /**
   * Returns the compiler's warnings for {@code device}, or for a library the linker's.
   *
   * @throws IllegalArgumentException if that is not one of its devices
   */
  public String getLog(CLDevice device) {
    return logOf(handle, requireNonNull(device, "device").handle);
  }

  /**
   * Returns its code, wrapped as {@link CLProgram#getBinary} does. To load it, call {@link
   * CLProgram#compile()} on what {@link CLU#createProgramFromBinary} returns.
   *
   * @throws IllegalArgumentException if that is not one of its devices
   */
  public ByteBuffer getBinary(CLDevice device) {
    return ByteBuffer.wrap(binaryOf(handle, requireNonNull(device, "device").handle));
  }

  /** Returns its {@code cl_program}, for other bindings. Don't release it. */
  public long getHandle() {
    return handle.driverAddress();
  }

  /** Releases it, once nothing that was linked from it is left. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "CLObjectCode[" + name + "]";
  }

  private static native long linkLibrary(Handle[] parts);

  private static native String nameOf(Handle code);

  private static native long[] devicesOf(Handle code);

  private static native String logOf(Handle code, Handle device);

  private static native byte[] binaryOf(Handle code, Handle device);
}
