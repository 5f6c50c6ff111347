package dev.clu.cli;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.clu.CLDevice;
import dev.clu.CLProfile;
import dev.clu.CLSelection;
import dev.clu.CLSelector;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code clu select}: ranks the devices by measured speed, and prints the one that is chosen. */
@Command(
    name = "select",
    description = "Ranks the devices by measuring them, and remembers the result for CLU.open().")
final class SelectCommand implements Callable<Integer> {
  /**
   * The library's logger. It is kept in a field because a logger that is garbage-collected loses
   * its level.
   */
  private static final Logger LIBRARY_LOG = Logger.getLogger("dev.clu");

  @Spec CommandSpec spec;

  @Option(names = "--force", description = "Measures again, also the devices that failed.")
  boolean force;

  @Option(names = "--profile", paramLabel = "FILE", description = "Keeps the times there instead.")
  @Nullable Path profile;

  @Option(names = "--json", description = "Prints JSON.")
  boolean json;

  @Override
  public Integer call() {
    // The notes are printed below, and would otherwise appear a second time with a date on them.
    LIBRARY_LOG.setLevel(Level.SEVERE);
    CLSelector selector = new CLSelector().force(force);
    CLSelection selection = (profile == null ? selector : selector.profile(profile)).select();
    selection.getNotes().forEach(note -> spec.commandLine().getErr().println("clu: " + note));
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      out.println(
          new GsonBuilder()
              .setPrettyPrinting()
              .serializeNulls()
              .disableHtmlEscaping()
              .create()
              .toJson(toJson(selection)));
    } else {
      print(selection, out);
    }
    if (selection.getDevice().isEmpty()) {
      selection.open().close(); // Throws, with the reason that there is none.
    }
    return selection.isSaved() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static void print(CLSelection selection, PrintWriter out) {
    for (CLProfile.Entry entry : selection.getRanking()) {
      String time =
          Double.isFinite(entry.getTime())
              ? String.format(Locale.ROOT, "%.3f ms", entry.getTime() / 1e3)
              : "no time";
      out.printf("%12s  %s%n", time, entry);
    }
    selection
        .getLeftOut()
        .forEach((entry, reason) -> out.printf("%12s  %s: %s%n", "left out", entry, reason));
    String remark = selection.isNativeFastest() ? " (the native CPU is faster)" : "";
    selection.getDevice().ifPresent(device -> out.printf("%nChosen: %s%s%n", device, remark));
  }

  private static JsonObject toJson(CLSelection selection) {
    JsonArray ranking = new JsonArray();
    selection.getRanking().forEach(entry -> ranking.add(toJson(entry, null)));
    JsonArray leftOut = new JsonArray();
    selection.getLeftOut().forEach((entry, reason) -> leftOut.add(toJson(entry, reason)));
    JsonObject result = new JsonObject();
    result.addProperty("device", selection.getDevice().map(SelectCommand::indexes).orElse(null));
    result.addProperty("name", selection.getDevice().map(CLDevice::getName).orElse(null));
    result.addProperty("nativeFastest", selection.isNativeFastest());
    result.add("ranking", ranking);
    result.add("leftOut", leftOut);
    return result;
  }

  private static JsonObject toJson(CLProfile.Entry entry, @Nullable String reason) {
    JsonObject result = new JsonObject();
    result.addProperty("type", entry.isNative() ? "native" : "opencl");
    result.addProperty("device", entry.getDevice().map(SelectCommand::indexes).orElse(null));
    result.addProperty("name", entry.isNative() ? entry.toString() : entry.getName());
    result.addProperty("microseconds", Double.isFinite(entry.getTime()) ? entry.getTime() : null);
    if (reason != null) {
      result.addProperty("reason", reason);
    }
    return result;
  }

  private static String indexes(CLDevice device) {
    return device.getPlatform().getIndex() + ":" + device.getIndex();
  }
}
