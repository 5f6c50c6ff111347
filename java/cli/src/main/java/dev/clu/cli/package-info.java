/**
 * The {@code clu} command, which shows, checks and measures OpenCL on this machine.
 *
 * <p>Each subcommand is a picocli class that uses only the library's public API: {@code info} lists
 * the devices, {@code check} compiles a source file, {@code select} ranks the devices, and {@code
 * trace} shows a saved trace. {@code Main} turns the exceptions that users can cause into one
 * message and an exit status. Any other exception is a bug, and keeps its stack trace.
 */
@NullMarked
package dev.clu.cli;

import org.jspecify.annotations.NullMarked;
