package dev.clu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.clu.internal.CacheFolder;
import dev.clu.internal.Measurer;
import dev.clu.internal.NativeLibrary;
import dev.clu.internal.Settings;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the fastest working device by measuring, and remembers the times in a {@link CLProfile}.
 *
 * <pre>{@code
 * try (CLU clu = new CLSelector().require(CLDevice.Feature.DOUBLE).select().open()) {
 *   System.out.println(clu.getDevice());
 * }
 * }</pre>
 *
 * <p>The default workload runs in a child process, so a driver that crashes or hangs is only left
 * out, and isn't tried again until its version changes. {@code clu.device} or {@code CLU_DEVICE}
 * overrides everything. Like other builders, a selector is for one thread at a time.
 */
public final class CLSelector {
  /** A caller's own work. It runs in this process, and does its own warming up and repeating. */
  @FunctionalInterface
  public interface Workload {
    /**
     * Returns how long the work takes with {@code clu}; empty if its result is wrong.
     *
     * @throws CLException to have the device left out
     * @throws Exception of any other kind to end the selection
     */
    Optional<Duration> onDevice(CLU clu) throws Exception;

    /** Returns how long the work takes without OpenCL; empty, as by default, to leave that out. */
    default Optional<Duration> onHost() throws Exception {
      return Optional.empty();
    }
  }

  /** The patterns of one line of the allow list or the deny list. */
  private record Rule(String system, String vendor, String device, String driver) {
    Rule {
      requireNonNull(system, "system");
      requireNonNull(vendor, "vendor");
      requireNonNull(device, "device");
      requireNonNull(driver, "driver");
    }
  }

  private final Set<CLDevice.Feature> required = EnumSet.noneOf(CLDevice.Feature.class);
  private final List<Rule> allowed = new ArrayList<>();
  private final List<Rule> denied = new ArrayList<>();
  private @Nullable Path file;
  private @Nullable String version;
  private @Nullable Timer timer;
  private Duration timeLimit = Duration.ofSeconds(20);
  private boolean force;

  /**
   * Starts with the default workload, its profile in the cache folder, and every device allowed.
   */
  public CLSelector() {}

  /**
   * Keeps the profile in {@code file}. One that can't be read is renamed to end in {@code .bak},
   * with a number before that if the name is taken.
   */
  public CLSelector profile(Path file) {
    this.file = requireNonNull(file, "file");
    return this;
  }

  /** Measures {@code workload}, in a profile of its own. Change {@code version} with the work. */
  public CLSelector workload(String version, Workload workload) {
    this.version = requireNonNull(version, "version");
    timer = new Timer(requireNonNull(workload, "workload"));
    return this;
  }

  /** Leaves out the devices that lack any of {@code features}. */
  public CLSelector require(CLDevice.Feature... features) {
    required.addAll(List.of(features));
    return this;
  }

  /**
   * Adds a rule to the allow list. Once that has any, only devices that match one are considered.
   * Each argument is a regular expression for the whole text, in any letter case; an empty one
   * matches anything.
   *
   * @param system {@code linux}, {@code macos} or {@code windows}
   * @param vendor the platform's or the device's vendor
   * @param device the device's name
   * @param driver the driver's version
   */
  public CLSelector allow(String system, String vendor, String device, String driver) {
    allowed.add(new Rule(system, vendor, device, driver));
    return this;
  }

  /** Adds a rule, written as for {@link #allow}, to the deny list, which wins. */
  public CLSelector deny(String system, String vendor, String device, String driver) {
    denied.add(new Rule(system, vendor, device, driver));
    return this;
  }

  /**
   * Sets how long the default workload may take on one device; 20 seconds unless set.
   *
   * @throws IllegalArgumentException unless it is above 0 and at most a day
   */
  public CLSelector timeLimit(Duration limit) {
    if (limit.isNegative() || limit.isZero() || limit.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException(
          "the time limit must be above 0 and at most a day, but is " + limit);
    }
    timeLimit = limit;
    return this;
  }

  /** Sets whether to measure again what the profile already has, failures included. */
  public CLSelector force(boolean force) {
    this.force = force;
    return this;
  }

  /**
   * Measures the devices that the profile has no entry for, and ranks them all.
   *
   * @throws CLUnavailableException if {@code CLU_DEVICE} matches nothing; it lists the devices
   * @throws CLProfileException if the profile's path is empty, or the caller's workload threw
   * @throws IllegalArgumentException if a rule is not a regular expression
   */
  public CLSelection select() {
    Library.require();
    String chosenVersion = version != null ? version : defaultVersion();
    return choose(
        file != null ? NativeLibrary.pathOf(file) : defaultFile(chosenVersion),
        chosenVersion,
        force,
        Settings.get("clu.device"),
        required.toArray(CLDevice.Feature[]::new),
        allowed.toArray(Rule[]::new),
        denied.toArray(Rule[]::new),
        timer,
        Measurer.command(),
        timeLimit.toMillis());
  }

  /** Returns the device for {@link CLU#open()}, without measuring. */
  static CLDevice preferredDevice() {
    String selector = Settings.get("clu.device");
    if (selector != null) {
      return CLDevice.find(selector);
    }
    Library.require();
    return CLDevice.byId(preferred(defaultFile(defaultVersion())));
  }

  /** Returns the path of a workload's profile, or null if there is no cache folder. */
  private static @Nullable String defaultFile(String version) {
    String name = URLEncoder.encode(version, UTF_8).replace("*", "%2A").replace('+', '-');
    return CacheFolder.find()
        .map(folder -> folder.resolve("profiles").resolve(name + ".xml").toString())
        .orElse(null);
  }

  /** Runs a caller's workload for the native library. */
  record Timer(Workload workload) {
    /** Returns an entry that has only the result; an id of 0 means the host. */
    CLProfile.Entry time(long deviceId) {
      try (CLU clu = deviceId == 0 ? null : CLU.open(CLDevice.byId(deviceId))) {
        Optional<Duration> time = clu == null ? workload.onHost() : workload.onDevice(clu);
        if (time.isEmpty()) {
          return failed(
              clu == null ? "the workload has no native form" : "it computed a wrong result");
        } else if (time.get().isNegative()) {
          throw new IllegalArgumentException("the time " + time.get() + " is negative");
        }
        return new CLProfile.Entry(false, "", "", 0, time.get().toNanos() / 1e3, false, "");
      } catch (CLException e) {
        return failed("it failed: " + e.getMessage());
      } catch (Exception e) {
        if (e instanceof InterruptedException) {
          Thread.currentThread().interrupt();
        }
        String where = CLDevice.byOptionalId(deviceId).map(CLDevice::toString).orElse("the host");
        CLException failure =
            new CLProfileException(
                "the workload failed on " + where + ": " + e, CLProfileException.WORKLOAD_ERROR);
        failure.initCause(e);
        throw failure;
      }
    }

    private static CLProfile.Entry failed(String reason) {
      return new CLProfile.Entry(false, "", "", 0, Double.POSITIVE_INFINITY, true, reason);
    }
  }

  private static native CLSelection choose(
      @Nullable String path,
      String version,
      boolean force,
      @Nullable String chosenByUser,
      CLDevice.Feature[] required,
      Rule[] allowed,
      Rule[] denied,
      @Nullable Timer timer,
      String[] command,
      long limitMillis);

  private static native String defaultVersion();

  private static native long preferred(@Nullable String path);
}
