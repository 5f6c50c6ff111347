package dev.clu.cloth;

import dev.clu.CLDevice;
import dev.clu.CLSelector;
import dev.clu.CLU;
import dev.clu.cloth.scene.Sheet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of both {@code cloth} and {@code cloth bench}. */
final class SharedOptions {
  @Option(
      names = "--size",
      paramLabel = "N",
      converter = SizeConverter.class,
      description =
          "Particles along a side, from " + Sheet.MIN_SIZE + " to " + Sheet.MAX_SIZE + ".")
  @Nullable Integer size;

  @Option(
      names = "--device",
      paramLabel = "D",
      description =
          "gpu, cpu, PLATFORM:DEVICE by number, or part of a name. "
              + "Default: CLU_DEVICE, or else the one that measures fastest.")
  @Nullable String device;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  CLU openDevice() {
    return device == null ? new CLSelector().select().open() : CLU.open(CLDevice.find(device));
  }

  /** Reads a size, and refuses one that no sheet can have. */
  static final class SizeConverter implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      try {
        return Sheet.requireSize(Integer.parseInt(text));
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(
            "'"
                + text
                + "' is not a whole number from "
                + Sheet.MIN_SIZE
                + " to "
                + Sheet.MAX_SIZE);
      }
    }
  }
}
