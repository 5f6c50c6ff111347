package dev.clu.bench;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code bench} command. Each benchmark uses the device that {@code CLU_DEVICE} chooses. */
@Command(
    name = "bench",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      PeersCommand.class,
      StartupCommand.class,
      SelectionCommand.class,
      RecordsCommand.class,
      LambdasCommand.class,
      StreamsCommand.class,
      TraceCommand.class,
      TradesCommand.class,
      WovenCommand.class
    })
public final class Main {
  private Main() {}

  /** Runs the command. */
  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }
}
