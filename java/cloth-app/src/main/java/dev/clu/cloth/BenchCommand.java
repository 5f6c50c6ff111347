package dev.clu.cloth;

import com.google.gson.FormattingStyle;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.stream.JsonWriter;
import dev.clu.CLU;
import dev.clu.cloth.bench.Benchmark;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.draw.Viewport;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** {@code cloth bench}: prints what {@link Benchmark} measures. */
@Command(
    name = "bench",
    sortOptions = false,
    sortSynopsis = false,
    description = {
      "Times the scene drape, beside a kernel that has a work-item for each particle, the device's"
          + " copy bandwidth and, on a CPU, plain Java.",
      "Without --size, it times several sizes."
    })
final class BenchCommand implements Callable<Integer> {
  private static final List<Integer> CPU_SIZES = List.of(128, 512, 1024);
  private static final List<Integer> GPU_SIZES = List.of(128, 512, 1024, 2048, 4096);

  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print JSON: an object with --size, else an array.")
  private boolean json;

  @Mixin private final SharedOptions options = new SharedOptions();

  @Override
  public Integer call() throws IOException {
    ParseResult before = spec.parent().commandLine().getParseResult();
    if (!before.matchedArgs().isEmpty()) {
      throw new ParameterException(spec.commandLine(), "'bench' must come first, then its options");
    }
    PrintWriter out = spec.commandLine().getOut();
    try (CLU clu = options.openDevice()) {
      Device device = Device.of(clu);
      if (!json) {
        printTable(device, out);
      } else if (options.size != null) {
        out.println(measureAsJson(device, options.size));
      } else {
        out.println(measureAllAsJson(device));
      }
    }
    return 0;
  }

  private List<Integer> sizes(Device device) {
    if (options.size != null) {
      return List.of(options.size);
    }
    return device.isCpu() ? CPU_SIZES : GPU_SIZES;
  }

  private void printTable(Device device, PrintWriter out) {
    out.println("drape on " + device.info().getName() + ", billions of particle-steps a second");
    out.printf(
        "%6s %8s %8s %6s %10s%s%n",
        "n", "solver", "plain", "ratio", "copy GB/s", device.isCpu() ? "     Java  ratio" : "");
    for (int size : sizes(device)) {
      Benchmark.Result result = Benchmark.measure(device, size);
      out.printf(
          Locale.ROOT,
          "%6d %8.3g %8.3g %6.1f %10.1f",
          size,
          result.solver() / 1e9,
          result.plain() / 1e9,
          result.solver() / result.plain(),
          result.copyBytes() / 1e9);
      result
          .javaLoop()
          .ifPresent(
              loop -> out.printf(Locale.ROOT, " %8.3g %6.1f", loop / 1e9, result.solver() / loop));
      out.println();
    }
    if (options.size == null && !device.isCpu()) {
      Viewport view = Benchmark.DRAWN_VIEW;
      out.printf(
          Locale.ROOT,
          "Drawing n = %d at %d x %d, with the read-back: %.2f ms%n",
          Benchmark.DRAWN_SIZE,
          view.width(),
          view.height(),
          1e3 * Benchmark.drawingSeconds(device));
    }
  }

  /** Measures every size, and returns a JSON array with one object on each line. */
  private String measureAllAsJson(Device device) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonWriter array = new JsonWriter(text)) {
      array.setFormattingStyle(FormattingStyle.PRETTY);
      array.beginArray();
      for (int size : sizes(device)) {
        array.jsonValue(measureAsJson(device, size));
      }
      array.endArray();
    }
    return text.toString();
  }

  /** Measures one size, and returns a JSON object on one line. */
  private static String measureAsJson(Device device, int size) {
    Benchmark.Result result = Benchmark.measure(device, size);
    JsonObject object = new JsonObject();
    object.addProperty("device", device.info().getName().replaceAll("\\p{Cntrl}", " "));
    object.addProperty("size", result.size());
    object.addProperty("particleStepsPerSecond", Math.round(result.solver()));
    object.addProperty("plainParticleStepsPerSecond", Math.round(result.plain()));
    object.addProperty("copyBytesPerSecond", Math.round(result.copyBytes()));
    result
        .javaLoop()
        .ifPresent(speed -> object.addProperty("javaParticleStepsPerSecond", Math.round(speed)));
    Gson oneLine =
        new GsonBuilder()
            .setFormattingStyle(FormattingStyle.COMPACT.withSpaceAfterSeparators(true))
            .disableHtmlEscaping()
            .create();
    return oneLine.toJson(object);
  }
}
