package dev.clu.spark;

import dev.clu.CLDevice;
import dev.clu.CLPlatform;
import dev.clu.CLU;
import java.util.List;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.api.resource.ResourceDiscoveryPlugin;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.resource.ResourceRequest;

/**
 * Reports a host's OpenCL devices to Spark: all of them as the resource {@code opencl}, and the
 * GPUs as {@code gpu}. Name it in {@code spark.resources.discoveryPlugin}.
 *
 * <p>An address is a platform's and a device's index, such as {@code 0:1}.
 */
public final class CLDiscovery implements ResourceDiscoveryPlugin {
  /** A task takes its device from the first of these that it has been assigned. */
  static final List<String> RESOURCES = List.of("opencl", "gpu");

  /** Spark calls this. */
  public CLDiscovery() {}

  /** Returns nothing for any other resource, so that Spark goes on to its other means. */
  @Override
  public Optional<ResourceInformation> discoverResource(ResourceRequest request, SparkConf conf) {
    String resource = request.id().resourceName();
    if (!RESOURCES.contains(resource)) {
      return Optional.empty();
    }
    List<CLPlatform> platforms = CLU.isAvailable() ? CLPlatform.all() : List.of();
    String[] addresses =
        platforms.stream()
            .flatMap(platform -> platform.getDevices().stream())
            .filter(device -> resource.equals("opencl") || device.getType() == CLDevice.Type.GPU)
            .map(device -> device.getPlatform().getIndex() + ":" + device.getIndex())
            .toArray(String[]::new);
    if (addresses.length == 0) {
      throw new IllegalStateException(
          SharedDevice.hostName() + " has no OpenCL device for the resource '" + resource + "'");
    }
    return Optional.of(new ResourceInformation(resource, addresses));
  }
}
