package dev.clu;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One vendor's OpenCL driver. There is one instance for each, and nothing to close.
 *
 * <p>Thread-safe, and valid for the life of the process.
 */
public final class CLPlatform {
  private static final int PROFILE = 0x0900;
  private static final int VERSION = 0x0901;
  private static final int VENDOR = 0x0903;
  private static final int EXTENSIONS = 0x0904;

  private static @Nullable List<CLPlatform> all;

  private final int index;
  private final List<CLDevice> devices;

  private CLPlatform(int index) {
    this.index = index;
    long[] ids = deviceIds(index);
    devices = IntStream.range(0, ids.length).mapToObj(i -> new CLDevice(ids[i], index, i)).toList();
  }

  /**
   * Returns the installed platforms in the loader's order; none if there is no driver.
   *
   * @throws CLUnavailableException if CLU's own native library can't be loaded
   */
  public static synchronized List<CLPlatform> all() {
    if (all == null) {
      Library.require();
      all = IntStream.range(0, count()).mapToObj(CLPlatform::new).toList();
    }
    return all;
  }

  /** Returns its place in {@link #all()}. */
  public int getIndex() {
    return index;
  }

  /** Returns its name, such as {@code NVIDIA CUDA}. */
  public String getName() {
    return name(index);
  }

  /** Returns its vendor's name. */
  public String getVendor() {
    return getInfoString(VENDOR);
  }

  /** Returns its version string, such as {@code OpenCL 3.0 CUDA 13.0}. */
  public String getVersion() {
    return getInfoString(VERSION);
  }

  /** Returns {@code FULL_PROFILE} or {@code EMBEDDED_PROFILE}. */
  public String getProfile() {
    return getInfoString(PROFILE);
  }

  /** Returns the names of its extensions. */
  public List<String> getExtensions() {
    return CLDevice.words(getInfoString(EXTENSIONS));
  }

  /** Returns its devices; none if the driver found no hardware or is broken. */
  public List<CLDevice> getDevices() {
    return devices;
  }

  /**
   * Returns any text property by its {@code CL_PLATFORM_*} number.
   *
   * @throws CLException if the driver doesn't know the property
   * @throws IllegalArgumentException if the property is not text
   */
  public String getInfoString(int property) {
    return text(index, property);
  }

  /**
   * Returns any integer property by its {@code CL_PLATFORM_*} number.
   *
   * @throws CLException if the driver doesn't know the property
   * @throws IllegalArgumentException if the property is not the size of a number
   */
  public long getInfoLong(int property) {
    return number(index, property);
  }

  /**
   * Returns any property by its {@code CL_PLATFORM_*} number, as bytes in the native order.
   *
   * @throws CLException if the driver doesn't know the property
   */
  public ByteBuffer getInfoBytes(int property) {
    return ByteBuffer.wrap(bytes(index, property)).order(ByteOrder.nativeOrder());
  }

  /** Returns whether {@link #getInfoLong} is non-zero, which is how OpenCL says true. */
  public boolean getInfoBoolean(int property) {
    return getInfoLong(property) != 0;
  }

  /** Returns its {@code cl_platform_id}, for other bindings. */
  public long getHandle() {
    return driverAddress(index);
  }

  @Override
  public String toString() {
    return getName();
  }

  private static native int count();

  private static native long[] deviceIds(int index);

  private static native long driverAddress(int index);

  private static native String name(int index);

  private static native String text(int index, int property);

  private static native long number(int index, int property);

  private static native byte[] bytes(int index, int property);
}
