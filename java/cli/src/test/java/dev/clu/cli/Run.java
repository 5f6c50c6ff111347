package dev.clu.cli;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How one run of a command ended. */
record Run(int status, String out, String err) {
  /** Runs {@code clu} in this process. */
  static Run clu(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.commandLine()
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(args);
    return new Run(status, out.toString(), err.toString());
  }

  /** Runs {@code clu} in a process with no device chosen for it. */
  static Run cluProcess(Path folder, String... args) throws IOException, InterruptedException {
    return process(folder, Map.of("CLU_DEVICE", ""), command(args));
  }

  /** Runs {@code clu} in a process that finds no driver. */
  static Run cluWithoutDrivers(Path folder, String... args)
      throws IOException, InterruptedException {
    return process(
        folder,
        Map.of(
            "OCL_ICD_VENDORS", folder + File.separator, "OCL_ICD_FILENAMES", "", "CLU_DEVICE", ""),
        command(args));
  }

  /** Runs {@code clu} in a process that finds no font. */
  static Run cluWithoutFonts(Path folder, String... args) throws IOException, InterruptedException {
    Path settings = Files.writeString(folder.resolve("fonts.conf"), "<fontconfig/>");
    List<String> command = new ArrayList<>(command(args));
    // Java keeps a list of fonts in the home folder.
    command.add(1, "-Duser.home=" + folder);
    return process(folder, Map.of("FONTCONFIG_FILE", settings.toString()), command);
  }

  static List<String> command(String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName()));
    command.addAll(List.of(args));
    return command;
  }

  static Run process(Path folder, Map<String, String> environment, List<String> command)
      throws IOException, InterruptedException {
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().putAll(environment);
    return new Run(builder.start().waitFor(), Files.readString(out), Files.readString(err));
  }
}
