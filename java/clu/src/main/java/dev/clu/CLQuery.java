package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Questions about the OpenCL installation and about CLU itself.
 *
 * <p>The reports are for people, and their layout may change; {@link #json} is for programs. A
 * field that a driver can't answer is shown as such. An {@link IOException} from the {@link
 * Appendable} becomes an {@link UncheckedIOException}.
 *
 * <p>Any thread may call these. They throw {@link CLUnavailableException} if the native library
 * can't be loaded.
 */
public final class CLQuery {
  /** How many objects of one kind are held. */
  private record ObjectCount(String kind, long count) {}

  private CLQuery() {}

  /** Returns whether any platform has a device of {@code type}. */
  public static boolean hasDevice(CLDevice.Type type) {
    requireNonNull(type, "type");
    return CLPlatform.all().stream().anyMatch(platform -> hasDevice(platform, type));
  }

  /** Returns whether {@code platform} has a device of {@code type}. */
  public static boolean hasDevice(CLPlatform platform, CLDevice.Type type) {
    requireNonNull(type, "type");
    return platform.getDevices().stream().anyMatch(device -> device.getType() == type);
  }

  /** Describes every platform and device; if there is no device, says what to install. */
  public static void info(Appendable out) {
    Library.require();
    write(out, ofEverything());
  }

  /** Describes a platform and its devices. */
  public static void info(Appendable out, CLPlatform platform) {
    write(out, ofPlatform(platform.getIndex()));
  }

  /**
   * Describes a device's identity, extensions, limits, vector widths, number formats and quirks.
   */
  public static void info(Appendable out, CLDevice device) {
    write(out, ofDevice(device.handle));
  }

  /** Describes a context and its devices. */
  public static void info(Appendable out, CLContext context) {
    write(out, ofContext(context.handle));
  }

  /** Describes a program's kernels and how its latest build went. */
  public static void info(Appendable out, CLProgram program) {
    write(out, ofProgram(program.handle));
  }

  /** Describes a kernel's signature, and its limits and memory use on each device. */
  public static void info(Appendable out, CLKernel kernel) {
    write(out, ofKernel(kernel.handle));
  }

  /** Describes the kernel of this name in a built program. */
  public static void info(Appendable out, CLProgram program, String kernelName) {
    try (CLKernel kernel = program.createKernel(kernelName)) {
      info(out, kernel);
    }
  }

  /** Writes the status and the compiler's output of a program's latest build, for each device. */
  public static void buildLog(Appendable out, CLProgram program) {
    write(out, ofBuild(program.handle));
  }

  /**
   * Writes every platform and device as JSON: {@code {"platforms": [{..., "devices": [...]}]}}.
   * Keys are OpenCL's names in camel case, such as {@code maxComputeUnits}; what a driver can't
   * answer is null.
   */
  public static void json(Appendable out) {
    Library.require();
    write(out, asJson());
  }

  /**
   * Returns how many driver objects CLU holds now, by kind: {@code context}, {@code queue}, {@code
   * program}, {@code kernel}, {@code buffer} and so on. Later releases may add kinds.
   */
  public static Map<String, Long> liveObjects() {
    Library.require();
    Map<String, Long> live = new LinkedHashMap<>();
    for (ObjectCount each : objectCounts()) {
      live.put(each.kind, each.count);
    }
    return Collections.unmodifiableMap(live);
  }

  private static void write(Appendable out, String text) {
    try {
      requireNonNull(out, "out").append(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static native String ofEverything();

  private static native String asJson();

  private static native String ofPlatform(int index);

  private static native String ofDevice(Handle device);

  private static native String ofContext(Handle context);

  private static native String ofProgram(Handle program);

  private static native String ofBuild(Handle program);

  private static native String ofKernel(Handle kernel);

  private static native ObjectCount[] objectCounts();
}
