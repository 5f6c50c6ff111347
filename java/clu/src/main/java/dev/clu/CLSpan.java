package dev.clu;

import java.time.Duration;

/**
 * One piece of work in a {@linkplain CLTrace#read(java.nio.file.Path, java.util.function.Consumer)
 * saved trace}. A text that doesn't apply is empty.
 *
 * @param kind what it stands for
 * @param name that of a kernel, a program or a section, or else a word such as {@code read}
 * @param detail a kernel's range, the kernel of a call, or a digest of what a build was given
 * @param section the innermost {@link CLSection} that its call was made in
 * @param device its queue's device; empty for a thread's work
 * @param track the name of its thread or queue
 * @param trackId a number for that track, since threads may share a name
 * @param start the time from the start of the trace
 * @param time how long it took
 * @param bytes how many it moved, allocated or found in use
 */
public record CLSpan(
    Kind kind,
    String name,
    String detail,
    String section,
    String device,
    String track,
    long trackId,
    Duration start,
    Duration time,
    long bytes) {

  /** What a span stands for. A later release may add to these. */
  public enum Kind {
    /** A queue runs a kernel. */
    KERNEL,
    /** A queue reads, writes, copies, fills, maps or unmaps memory. */
    TRANSFER,
    /** A thread compiles a program, or loads a compiled one. */
    BUILD,
    /** A thread finds a program already built, on the disk or in an open kernel. */
    CACHE_HIT,
    /** A thread makes or releases device memory, or collects garbage to find some. */
    ALLOCATION,
    /** A thread queues a command, and waits for it if it is a blocking transfer. */
    CALL,
    /** A thread waits for the device. */
    WAIT,
    /** A thread loads the drivers, measures a device, or makes a context, a queue or a kernel. */
    SETUP,
    /** A thread is inside a {@link CLSection}. */
    SECTION,
    /** The bytes that are in use on a device from this moment on. It takes no time. */
    MEMORY
  }
}
