package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import dev.clu.internal.Log;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A processor that runs kernels. There is one instance for each, and nothing to close.
 *
 * <p>Thread-safe, and valid for the life of the process.
 */
public final class CLDevice {
  /** What kind of processor a device is. */
  public enum Type {
    /** The host's processor. */
    CPU,
    /** A graphics processor. */
    GPU,
    /** An FPGA, a DSP or the like. */
    ACCELERATOR,
    /** A device that runs only built-in kernels. */
    CUSTOM
  }

  /** Something that only some devices can do. */
  public enum Feature {
    /** Arithmetic on {@code double}. */
    DOUBLE,
    /** Arithmetic on {@code half}; every device can load and store halves. */
    HALF,
    /** Images and samplers. */
    IMAGES,
    /** Programs from SPIR-V. */
    SPIRV,
    /** Sub-groups, as OpenCL 2.1 has them. */
    SUB_GROUPS,
    /** Shared virtual memory of the {@linkplain CLSharedArena.Grain#COARSE coarse} grain. */
    COARSE_SVM,
    /** Shared virtual memory of the {@linkplain CLSharedArena.Grain#FINE fine} grain. */
    FINE_SVM,
    /** The same {@linkplain CLSharedArena.Grain#FINE_WITH_ATOMICS with atomics}. */
    SVM_ATOMICS
  }

  private static final int MAX_COMPUTE_UNITS = 0x1002;
  private static final int MAX_WORK_GROUP_SIZE = 0x1004;
  private static final int MAX_WORK_ITEM_SIZES = 0x1005;
  private static final int MAX_MEM_ALLOC_SIZE = 0x1010;
  private static final int MEM_BASE_ADDR_ALIGN = 0x1019;
  private static final int GLOBAL_MEM_SIZE = 0x101F;
  private static final int LOCAL_MEM_SIZE = 0x1023;
  private static final int AVAILABLE = 0x1027;
  private static final int COMPILER_AVAILABLE = 0x1028;
  private static final int VENDOR = 0x102C;
  private static final int DRIVER_VERSION = 0x102D;
  private static final int VERSION = 0x102F;
  private static final int EXTENSIONS = 0x1030;
  private static final int LINKER_AVAILABLE = 0x103E;

  /** The sub-devices that have been asked for, by their ids. */
  private static final Map<Long, CLDevice> SUB_DEVICES = new ConcurrentHashMap<>();

  final Handle handle;

  private final int platformIndex;
  private final int index;

  CLDevice(long id, int platformIndex, int index) {
    handle = Handle.permanent(id);
    this.platformIndex = platformIndex;
    this.index = index;
  }

  /**
   * Returns the strongest device that {@code selector} describes.
   *
   * @param selector {@code gpu}, {@code cpu}, platform and device indexes such as {@code 1:0}, or
   *     part of the name of a device, its vendor or its platform; in any letter case
   * @throws CLUnavailableException if none matches; the message lists the devices
   */
  public static CLDevice find(String selector) {
    return chosen(requireNonNull(selector, "selector"));
  }

  /** Returns the device that {@code selector} describes, or the strongest of all if it is null. */
  static CLDevice chosen(@Nullable String selector) {
    Library.require();
    return byId(choose(selector));
  }

  static boolean exists() {
    try {
      chosen(null);
      return true;
    } catch (RuntimeException | LinkageError e) {
      // A wrong setting must not pass for a machine with no driver.
      Level level = e instanceof IllegalArgumentException ? Level.WARNING : Level.DEBUG;
      Log.LOGGER.log(level, "OpenCL is not available", e);
      return false;
    }
  }

  static CLDevice at(int platformIndex, int deviceIndex) {
    Library.require();
    return byId(locate(platformIndex, deviceIndex));
  }

  static List<CLDevice> all() {
    return CLPlatform.all().stream().flatMap(platform -> platform.getDevices().stream()).toList();
  }

  static CLDevice byId(long id) {
    return byOptionalId(id).orElseThrow();
  }

  /** Returns the device that the native library means by {@code id}, where 0 means none. */
  static Optional<CLDevice> byOptionalId(long id) {
    return all().stream()
        .filter(device -> device.handle.id() == id)
        .findFirst()
        .or(() -> Optional.ofNullable(SUB_DEVICES.get(id)));
  }

  static List<CLDevice> byIds(long[] ids) {
    return Arrays.stream(ids).mapToObj(CLDevice::byId).toList();
  }

  static Handle[] handles(List<CLDevice> devices) {
    return devices.stream()
        .map(device -> requireNonNull(device, "device").handle)
        .toArray(Handle[]::new);
  }

  /** Returns the driver that it belongs to. */
  public CLPlatform getPlatform() {
    return CLPlatform.all().get(platformIndex);
  }

  /** Returns its place among its platform's devices; for a sub-device, that of the whole. */
  public int getIndex() {
    return index;
  }

  /** Returns its name, such as {@code NVIDIA H100 80GB HBM3}. */
  public String getName() {
    return name(handle);
  }

  /** Returns its vendor's name. */
  public String getVendor() {
    return getInfoString(VENDOR);
  }

  /** Returns what kind of processor it is. */
  public Type getType() {
    return kind(handle);
  }

  /** Returns its version string, such as {@code OpenCL 3.0 CUDA}. */
  public String getVersion() {
    return getInfoString(VERSION);
  }

  /** Returns the names of its extensions. */
  public List<String> getExtensions() {
    return words(getInfoString(EXTENSIONS));
  }

  static List<String> words(String text) {
    return Arrays.stream(text.split(" ", -1)).filter(word -> !word.isEmpty()).toList();
  }

  /** Returns whether it can take work now. */
  public boolean isAvailable() {
    return getInfoBoolean(AVAILABLE);
  }

  /** Returns whether its driver can build programs from source. */
  public boolean isCompilerAvailable() {
    return getInfoBoolean(COMPILER_AVAILABLE);
  }

  /**
   * Returns whether its driver can link separately compiled programs, which came with OpenCL 1.2.
   */
  public boolean isLinkerAvailable() {
    return getOpenCLVersion() >= 120 && getInfoBoolean(LINKER_AVAILABLE);
  }

  /** Returns the driver's own version string. */
  public String getDriverVersion() {
    return getInfoString(DRIVER_VERSION);
  }

  /**
   * Returns its OpenCL version, as 120 for 1.2 or 300 for 3.0; 100 if the driver's is malformed.
   */
  public int getOpenCLVersion() {
    return version(handle, false);
  }

  /** Returns the OpenCL C version that it compiles, numbered like {@link #getOpenCLVersion()}. */
  public int getOpenCLCVersion() {
    return version(handle, true);
  }

  /** Returns how many cores or multiprocessors it has. */
  public int getComputeUnits() {
    return (int) getInfoLong(MAX_COMPUTE_UNITS);
  }

  /** Returns the most work-items in a work-group; a kernel may allow fewer. */
  public long getMaxWorkGroupSize() {
    return getInfoLong(MAX_WORK_GROUP_SIZE);
  }

  /** Returns the most work-items along each dimension of a work-group. */
  public long[] getMaxWorkItemSizes() {
    return getInfoLongs(MAX_WORK_ITEM_SIZES);
  }

  /** Returns the bytes that the start of a {@linkplain CLBuffer#slice slice} is a multiple of. */
  public int getSliceAlignment() {
    return (int) Math.max(1, getInfoLong(MEM_BASE_ADDR_ALIGN) / Byte.SIZE);
  }

  /**
   * Returns sub-devices that have these numbers of its compute units, and that share its memory.
   * Each can be {@linkplain CLU#open(CLDevice, CLDevice...) opened} like any device. The same
   * numbers give the same sub-devices again.
   *
   * @throws UnsupportedOperationException if it can't be divided, as most GPUs can't
   * @throws IllegalArgumentException if a number is below 1, or they come to more than it has
   */
  public List<CLDevice> partition(int... computeUnits) {
    long[] ids = divide(handle, Arrays.stream(computeUnits).asLongStream().toArray());
    for (long id : ids) {
      SUB_DEVICES.computeIfAbsent(id, same -> new CLDevice(id, platformIndex, index));
    }
    return byIds(ids);
  }

  /** Returns the bytes of {@code local} memory that a work-group may use. */
  public long getLocalMemorySize() {
    return getInfoLong(LOCAL_MEM_SIZE);
  }

  /** Returns the bytes of memory that all buffers together may use. */
  public long getGlobalMemorySize() {
    return getInfoLong(GLOBAL_MEM_SIZE);
  }

  /** Returns the bytes in the largest buffer that it allows. */
  public long getMaxAllocationSize() {
    return getInfoLong(MAX_MEM_ALLOC_SIZE);
  }

  /** Returns whether it has {@code feature}. */
  public boolean supports(Feature feature) {
    return hasFeature(handle, requireNonNull(feature, "feature"));
  }

  /** Returns whether it has the extension of exactly this name, such as {@code cl_khr_fp16}. */
  public boolean hasExtension(String name) {
    return listsExtension(handle, requireNonNull(name, "name"));
  }

  /**
   * Returns whether its driver has the known fault of this name, such as {@code bounded-loops}.
   * {@link CLQuery} lists a device's quirks, and the manual explains them. A name that CLU doesn't
   * know gives false, as does one whose workaround a later release has no more need of.
   */
  public boolean hasQuirk(String name) {
    return listsQuirk(handle, requireNonNull(name, "name"));
  }

  /**
   * Returns any text property by its {@code CL_DEVICE_*} number.
   *
   * @throws CLException if the driver doesn't know the property
   * @throws IllegalArgumentException if the property is not text
   */
  public String getInfoString(int property) {
    return text(handle, property);
  }

  /**
   * Returns any integer or bit-field property by its {@code CL_DEVICE_*} number.
   *
   * @throws CLException if the driver doesn't know the property
   * @throws IllegalArgumentException if the property is not the size of a number
   */
  public long getInfoLong(int property) {
    return number(handle, property);
  }

  /**
   * Returns any array of {@code size_t} or of 64-bit numbers by its {@code CL_DEVICE_*} number.
   *
   * @throws CLException if the driver doesn't know the property
   * @throws IllegalArgumentException if the property is not the size of such an array
   */
  public long[] getInfoLongs(int property) {
    ByteBuffer bytes = getInfoBytes(property);
    if (bytes.capacity() % Long.BYTES != 0) {
      throw new IllegalArgumentException(
          "the property is " + bytes.capacity() + " bytes long, so it is no array of longs");
    }
    long[] numbers = new long[bytes.capacity() / Long.BYTES];
    bytes.asLongBuffer().get(numbers);
    return numbers;
  }

  /**
   * Returns any property by its {@code CL_DEVICE_*} number, as bytes in the native order.
   *
   * @throws CLException if the driver doesn't know the property
   */
  public ByteBuffer getInfoBytes(int property) {
    return ByteBuffer.wrap(bytes(handle, property)).order(ByteOrder.nativeOrder());
  }

  /** Returns whether {@link #getInfoLong} is non-zero, which is how OpenCL says true. */
  public boolean getInfoBoolean(int property) {
    return getInfoLong(property) != 0;
  }

  /** Returns its {@code cl_device_id}, for other bindings. */
  public long getHandle() {
    return handle.driverAddress();
  }

  /** Returns its indexes and name, such as {@code 1:0 NVIDIA H100 80GB HBM3}. */
  @Override
  public String toString() {
    return platformIndex + ":" + index + " " + getName();
  }

  private static native long choose(@Nullable String selector);

  private static native long locate(int platformIndex, int deviceIndex);

  private static native String name(Handle device);

  private static native Type kind(Handle device);

  private static native int version(Handle device, boolean ofLanguage);

  private static native boolean hasFeature(Handle device, Feature feature);

  private static native boolean listsExtension(Handle device, String name);

  private static native boolean listsQuirk(Handle device, String name);

  private static native String text(Handle device, int property);

  private static native long number(Handle device, int property);

  private static native byte[] bytes(Handle device, int property);

  private static native long[] divide(Handle device, long[] units);
}
