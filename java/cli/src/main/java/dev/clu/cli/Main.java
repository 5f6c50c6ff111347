package dev.clu.cli;

import dev.clu.CLException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code clu} command. It exits with 1 if the work failed, and with 2 after a usage error. */
@Command(
    name = "clu",
    description = "Shows, checks and measures OpenCL on this machine.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.class,
    subcommands = {InfoCommand.class, CheckCommand.class, SelectCommand.class, TraceCommand.class})
public final class Main implements IVersionProvider {
  /** Runs the command. */
  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(Main::explainUsage)
        .setExecutionExceptionHandler(Main::explainFailure);
  }

  @Override
  public String[] getVersion() {
    return new String[] {"CLU " + Main.class.getPackage().getImplementationVersion()};
  }

  private static int explainUsage(ParameterException e, String[] args) {
    String command = e.getCommandLine().getCommandSpec().qualifiedName();
    e.getCommandLine().getErr().printf("clu: %s%nTry '%s --help'.%n", e.getMessage(), command);
    return ExitCode.USAGE;
  }

  /** The library's messages are written for users; anything else is a bug, and keeps its trace. */
  private static int explainFailure(Exception e, CommandLine command, ParseResult parsed)
      throws Exception {
    if (e instanceof CLException || e instanceof IllegalArgumentException) {
      command.getErr().println("clu: " + e.getMessage());
      return ExitCode.SOFTWARE;
    }
    throw e;
  }
}
