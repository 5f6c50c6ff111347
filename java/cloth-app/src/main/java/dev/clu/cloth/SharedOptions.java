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
          "Particles along the sheet's longer side, from "
              + Sheet.MIN_SIZE
              + " to "
              + Sheet.MAX_SIZE
              + ".")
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

  CLDevice chooseDevice() {
    if (device != null) {
      return CLDevice.find(device);
    }
    try (CLU clu = new CLSelector().select().open()) {
      return clu.getDevice();
    }
  }

  CLU openDevice() {
    return device != null ? CLU.open(CLDevice.find(device)) : new CLSelector().select().open();
  }

  /** Reads a size, and refuses one that no sheet can have. */
  static final class SizeConverter implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      int size = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
      if (size < Sheet.MIN_SIZE || size > Sheet.MAX_SIZE) {
        throw new TypeConversionException(
            "'"
                + text
                + "' is not a whole number from "
                + Sheet.MIN_SIZE
                + " to "
                + Sheet.MAX_SIZE);
      }
      return size;
    }
  }
}
