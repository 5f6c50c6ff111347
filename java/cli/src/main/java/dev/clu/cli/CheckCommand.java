package dev.clu.cli;

import dev.clu.CLBuildException;
import dev.clu.CLDevice;
import dev.clu.CLKernel;
import dev.clu.CLProgram;
import dev.clu.CLQuery;
import dev.clu.CLSource;
import dev.clu.CLU;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code clu check}: compiles an OpenCL C file, and prints its kernels or its errors. */
@Command(
    name = "check",
    description =
        "Compiles a file, and prints each kernel's signature and resource use, or the errors.")
final class CheckCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE.cl", description = "The OpenCL C source.")
  Path file;

  @Option(names = "-D", paramLabel = "NAME[=VALUE]", description = "Defines a macro.")
  List<String> macros = new ArrayList<>();

  @Option(names = "-I", paramLabel = "FOLDER", description = "Looks for headers there too.")
  List<String> folders = new ArrayList<>();

  @Option(
      names = "--device",
      paramLabel = "D",
      description = "gpu, cpu, indexes such as 1:0, or part of a name.")
  @Nullable String device;

  @Option(names = "--java", description = "Prints the Java interface that CLProgram.bind takes.")
  boolean printsInterface;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    try (CLU clu = device == null ? CLU.open() : CLU.open(CLDevice.find(device));
        CLProgram program = clu.createProgram(CLSource.file(file)).build(options())) {
      program.getBuildLog(clu.getDevice()).lines().forEach(err::println);
      if (printsInterface) {
        program.getInterfaceSource(interfaceName()).lines().forEach(out::println);
      } else {
        printKernels(program, out);
      }
      out.flush();
      return ExitCode.OK;
    } catch (CLBuildException e) {
      // The message has the first errors with their source; the log has the rest.
      List<String> shown = String.valueOf(e.getMessage()).lines().toList();
      shown.forEach(err::println);
      e.getLog()
          .lines()
          .filter(line -> line.contains(": error: ") && !shown.contains(line))
          .forEach(err::println);
      return ExitCode.SOFTWARE;
    }
  }

  private void printKernels(CLProgram program, PrintWriter out) {
    List<CLKernel> kernels = program.createAllKernels();
    if (kernels.isEmpty()) {
      out.println(file + " compiles, and has no kernels.");
    }
    for (CLKernel kernel : kernels) {
      try (kernel) {
        CLQuery.info(out, kernel);
      }
    }
  }

  /** Returns {@code BoxBlur} for {@code box-blur.cl}. */
  private String interfaceName() {
    String stem = String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
    String name =
        Stream.of(stem.split("[^\\p{Alnum}]+"))
            .filter(word -> !word.isEmpty())
            .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
            .collect(Collectors.joining());
    return name.isEmpty() ? "Kernels" : name;
  }

  private String options() {
    return Stream.concat(
            macros.stream().map(macro -> "-D" + quoted(macro)),
            folders.stream().map(folder -> "-I" + quoted(folder)))
        .collect(Collectors.joining(" "));
  }

  /** Quotes {@code text} as for a shell, so that the build gets exactly those characters. */
  private static String quoted(String text) {
    return "'" + text.replace("'", "'\"'\"'") + "'";
  }
}
