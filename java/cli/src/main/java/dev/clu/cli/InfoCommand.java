package dev.clu.cli;

import dev.clu.CLPlatform;
import dev.clu.CLQuery;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code clu info}: lists the platforms and devices, and fails if there is no device. */
@Command(name = "info", description = "Lists the platforms and devices, with their limits.")
final class InfoCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(names = "--json", description = "Prints JSON.")
  boolean json;

  @Override
  public Integer call() {
    boolean hasDevices = CLPlatform.all().stream().anyMatch(p -> !p.getDevices().isEmpty());
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    if (json) {
      CLQuery.json(out);
    }
    // With no device, the report says what to install.
    if (!json || !hasDevices) {
      CLQuery.info(hasDevices ? out : err);
    }
    out.flush();
    err.flush();
    return hasDevices ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
