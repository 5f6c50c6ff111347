package dev.clu.cloth;

import dev.clu.CLException;
import dev.clu.cloth.failure.Failure;
import java.io.PrintWriter;
import picocli.CommandLine;

/** The entry point of the {@code cloth} command. */
public final class Main {
  private Main() {}

  /** Runs the command, and exits with 0, with 2 after a mistake in it, or with 1 if it failed. */
  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  /** Returns the command, set up to answer a mistake with one message and no stack trace. */
  static CommandLine commandLine() {
    return new CommandLine(new ClothCommand())
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (mistake, args) -> {
              CommandLine command = mistake.getCommandLine();
              PrintWriter err = command.getErr();
              err.println("cloth: " + mistake.getMessage());
              err.println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
              return CommandLine.ExitCode.USAGE;
            })
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              if (!(failure instanceof CLException || failure instanceof Failure)) {
                throw failure;
              }
              command.getErr().println("cloth: " + failure.getMessage());
              return CommandLine.ExitCode.SOFTWARE;
            });
  }
}
