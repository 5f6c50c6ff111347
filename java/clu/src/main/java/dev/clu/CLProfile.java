package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.NativeLibrary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How long one workload takes on each OpenCL device and on the native CPU. Immutable. Its file is
 * LibreOffice's XML. {@link CLSelector} keeps profiles by itself; this class is for looking inside.
 */
public final class CLProfile {
  /** One OpenCL device, or the native CPU. Immutable. */
  public static final class Entry {
    // The native library reads these fields.
    private final boolean isNative;
    private final String name;
    private final String driverVersion;
    private final long deviceId;
    private final double time;
    private final boolean errors;
    private final String reason;

    Entry(
        boolean isNative,
        String name,
        String driverVersion,
        long deviceId,
        double time,
        boolean errors,
        String reason) {
      this.isNative = isNative;
      this.name = name;
      this.driverVersion = driverVersion;
      this.deviceId = deviceId;
      this.time = time;
      this.errors = errors;
      this.reason = reason;
    }

    /** Returns whether it is the host's processor, used without OpenCL. */
    public boolean isNative() {
      return isNative;
    }

    /** Returns the device's name; empty for the native CPU. */
    public String getName() {
      return name;
    }

    /** Returns the driver's version; empty for the native CPU. */
    public String getDriverVersion() {
      return driverVersion;
    }

    /**
     * Returns the device, which tells the rest: its platform, versions, extensions and so on. Empty
     * for the native CPU, and for a stored device that this machine doesn't have now.
     */
    public Optional<CLDevice> getDevice() {
      return CLDevice.byOptionalId(deviceId);
    }

    /** Returns the time in microseconds: infinite if it is unusable, NaN if it is unmeasured. */
    public double getTime() {
      return time;
    }

    /** Returns whether anything went wrong when it was measured. */
    public boolean hasErrors() {
      return errors;
    }

    /** Returns what went wrong; empty if nothing did, or the file doesn't say. */
    public String getReason() {
      return reason;
    }

    /** Returns the device's indexes and name, or {@code native CPU}. */
    @Override
    public String toString() {
      return isNative ? "native CPU" : getDevice().map(CLDevice::toString).orElse(name);
    }
  }

  private final String version;
  private final List<Entry> entries;

  private CLProfile(String version, List<Entry> entries) {
    this.version = version;
    this.entries = List.copyOf(entries);
  }

  /**
   * Returns a profile of every OpenCL device and then the native CPU, none of them measured.
   *
   * @param version stands for the workload, since times of different workloads don't compare
   */
  public static CLProfile create(String version) {
    Library.require();
    return new CLProfile(requireNonNull(version, "version"), List.of(present()));
  }

  /**
   * Returns the entries in {@code file}, matched to present devices by name and driver version.
   *
   * @param version what the file's must be, such as {@code LibreOffice v1}
   * @throws CLProfileException if the file is missing, damaged, over 1 MiB or of another version
   */
  public static CLProfile read(Path file, String version) {
    Library.require();
    return new CLProfile(
        version, List.of(load(NativeLibrary.pathOf(file), requireNonNull(version, "version"))));
  }

  /**
   * Replaces {@code file} atomically, and creates its folder if need be.
   *
   * @throws CLProfileException if it can't be written
   */
  public void write(Path file) {
    store(NativeLibrary.pathOf(file), version, entries.toArray(Entry[]::new));
  }

  /** Returns the version that it was created or read with. */
  public String getVersion() {
    return version;
  }

  /** Returns its entries, in order. */
  public List<Entry> getEntries() {
    return entries;
  }

  /**
   * Returns this profile with a measurement for the entry at {@code index}.
   *
   * @param time microseconds; infinite for an unusable device
   * @throws IllegalArgumentException if it is negative or NaN
   * @throws IndexOutOfBoundsException if there is no such entry
   */
  public CLProfile withTime(int index, double time, boolean errors) {
    if (Double.isNaN(time) || time < 0) {
      throw new IllegalArgumentException("a time must be 0 or more, but is " + time);
    }
    Entry old = entries.get(index);
    List<Entry> changed = new ArrayList<>(entries);
    changed.set(
        index,
        new Entry(old.isNative, old.name, old.driverVersion, old.deviceId, time, errors, ""));
    return new CLProfile(version, changed);
  }

  private static native Entry[] present();

  private static native Entry[] load(String path, String version);

  private static native void store(String path, String version, Entry[] entries);
}
