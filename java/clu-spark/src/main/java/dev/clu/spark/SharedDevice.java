package dev.clu.spark;

import dev.clu.CLDevice;
import dev.clu.CLDiagnostics;
import dev.clu.CLU;
import dev.clu.CLUnavailableException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;

/** A device that an executor's tasks take turns on. It stays open for as long as the process. */
final class SharedDevice {
  /** In place of an address, for the device of a task that was assigned none. */
  private static final String UNASSIGNED = "";

  private static final Map<String, SharedDevice> BY_ADDRESS = new ConcurrentHashMap<>();
  private static final Map<CLDevice, SharedDevice> BY_DEVICE = new ConcurrentHashMap<>();

  final CLU clu;

  /** The turns that last until a task's end. */
  final Turns taskTurns = new Turns();

  /**
   * The turns of single batches. A task that keeps its turn may be waiting for a block that another
   * is making of batches, so these are counted apart.
   */
  final Turns batchTurns = new Turns();

  private SharedDevice(CLDevice device) {
    clu = CLDiagnostics.allowLeak(CLU.open(device));
  }

  static SharedDevice assignedTo(TaskContext task) {
    String address =
        CLDiscovery.RESOURCES.stream()
            .map(task.resourcesJMap()::get)
            .filter(Objects::nonNull)
            .map(resource -> resource.addresses()[0])
            .findFirst()
            .orElse(UNASSIGNED);
    return BY_ADDRESS.computeIfAbsent(
        address, same -> BY_DEVICE.computeIfAbsent(find(address), SharedDevice::new));
  }

  private static CLDevice find(String address) {
    if (!address.equals(UNASSIGNED) && !address.matches("\\d+:\\d+")) {
      throw new IllegalStateException(
          "the executor on "
              + hostName()
              + " was assigned '"
              + address
              + "', which is no OpenCL address; set spark.resources.discoveryPlugin to "
              + CLDiscovery.class.getName());
    }
    try {
      return address.equals(UNASSIGNED) ? usualDevice() : CLDevice.find(address);
    } catch (CLUnavailableException | IllegalArgumentException e) {
      throw new IllegalStateException(
          "the executor on " + hostName() + " has no device to use: " + e.getMessage(), e);
    }
  }

  private static CLDevice usualDevice() {
    try (CLU chosen = CLU.open()) {
      return chosen.getDevice();
    }
  }

  static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      // Its message begins with the name that couldn't be resolved.
      return String.valueOf(e.getMessage());
    }
  }
}
