/**
 * The {@code cloth} command, a cloth simulator above the library {@code dev.clu:cloth}. It has no
 * API of its own.
 *
 * <p>Data flows one way through the packages. {@code input} reads a scene file into the immutable
 * records of {@code scene}; {@code solver} advances that scene on an OpenCL device; and {@code
 * draw} renders the solver's state on the same device. {@code window} shows the pictures in real
 * time, and {@code export} writes pictures or meshes to files.
 *
 * <p>This package holds the command line. {@code ClothCommand} opens the window or starts a {@code
 * HeadlessRun}, {@code BenchCommand} prints benchmarks, and {@code Main} turns failures into
 * messages and exit statuses.
 */
package dev.clu.cloth;
