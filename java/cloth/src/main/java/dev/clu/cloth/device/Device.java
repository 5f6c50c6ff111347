package dev.clu.cloth.device;

import dev.clu.CLCommandQueue;
import dev.clu.CLDevice;
import dev.clu.CLDiagnostics;
import dev.clu.CLProgram;
import dev.clu.CLSource;
import dev.clu.CLU;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An open OpenCL device, with the programs that have been built on it. A new scene or material then
 * costs no compiling unless it has new features. Thread-safe.
 */
public final class Device implements AutoCloseable {
  /** Where the build packs the folders of {@code kernels/}. */
  private static final String KERNELS = "/META-INF/cloth/";

  private static final int CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT = 0x103A;

  private final CLU clu;
  private final Map<List<String>, CLProgram> programs = new HashMap<>();

  private Device(CLU clu) {
    this.clu = clu;
  }

  /** Returns the one device that all work on {@code clu} shares. It closes when the CLU does. */
  public static Device of(CLU clu) {
    return clu.getCompanion(Device.class, Device::new);
  }

  public CLDevice info() {
    return clu.getDevice();
  }

  public boolean isCpu() {
    return info().getType() == CLDevice.Type.CPU;
  }

  /** Returns whether a work-item's {@code float8} and the like run as vector instructions. */
  public boolean hasNativeVectors() {
    return vectorWidth() > 1;
  }

  /** Returns how many floats one of its vector instructions takes. */
  public int vectorWidth() {
    return info().getOpenCLVersion() >= 110
        ? (int) info().getInfoLong(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)
        : 1;
  }

  /** Returns the {@code BATCH} of kernels/cloth/batch.cl. */
  public int batch() {
    return isCpu() && hasNativeVectors() ? 1 : 4;
  }

  public CLCommandQueue queue() {
    return clu.getCommandQueue();
  }

  public CLU clu() {
    return clu;
  }

  synchronized CLProgram program(String file, Map<String, ?> defines) {
    // A cloth that comes to rest makes denormal numbers, which some CPUs take very slowly.
    StringBuilder options = new StringBuilder("-cl-denorms-are-zero");

    new TreeMap<>(defines).forEach((name, value) -> options.append(" -D" + name + "=" + value));
    // Programs last as long as the CLU, and a shared one is never closed.
    return programs.computeIfAbsent(
        List.of(file, options.toString()),
        key ->
            CLDiagnostics.allowLeak(
                    clu.createProgram(CLSource.resource(Device.class, KERNELS + file)))
                .build(key.get(1)));
  }

  @Override
  public synchronized void close() {
    programs.values().forEach(CLProgram::close);
  }
}
