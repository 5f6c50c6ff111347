package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.CLSection;
import dev.clu.CLType;
import dev.clu.CLU;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a stream, which owns the scratch of its passes.
 *
 * <p>A stream of several passes is rehearsed first. A rehearsal goes through the same code, but
 * launches nothing and takes every filter to keep all. So it translates every lambda before any
 * work is done, and it is also what {@link CLStream#explain} describes.
 */
final class Run implements AutoCloseable {
  final CLU clu;
  final Engine engine;
  final Tuning tuning;
  final boolean isRehearsal;

  /** What a rehearsal would have launched. */
  final List<String> passes = new ArrayList<>();

  /** The buffers of the lists that the lambdas of its passes so far have captured. */
  final List<CLBuffer<?>> captured = new ArrayList<>();

  private final List<CLBuffer<?>> borrowed = new ArrayList<>();

  /** The whole run, until it has been rehearsed. */
  private @Nullable Function<Run, ?> unrehearsed;

  private Run(CLU clu, @Nullable Function<Run, ?> unrehearsed) {
    this.clu = clu;
    this.unrehearsed = unrehearsed;
    engine = Engine.of(clu);
    tuning = engine.tuning;
    isRehearsal = unrehearsed == null;
  }

  @SuppressWarnings("try") // A section does its work by being open.
  static <R> R perform(CLU clu, Function<Run, R> work) {
    try (CLSection section = CLSection.open(clu, Run::usersLine);
        Run run = new Run(clu, work)) {
      return work.apply(run);
    }
  }

  /** Names the stream's last call and its place, as in "sum at Prices.java:12". */
  private static String usersLine() {
    return StackWalker.getInstance().walk(frames -> usersLine(frames.iterator()));
  }

  private static String usersLine(Iterator<StackFrame> frames) {
    String call = null;
    while (frames.hasNext()) {
      StackFrame frame = frames.next();
      if (frame.getClassName().equals(CLStream.class.getName())) {
        call = frame.getMethodName();
      } else if (call != null) {
        String file = frame.getFileName();
        return call
            + " at "
            + (file == null ? frame.getClassName() : file + ":" + frame.getLineNumber());
      }
    }
    return "stream";
  }

  static <R> R rehearse(CLU clu, Function<Run, R> work) {
    try (Run run = new Run(clu, null)) {
      return work.apply(run);
    }
  }

  /** Runs passes that others will follow, and gives back all of their scratch but the result. */
  Stored stage(Supplier<Stored> passes) {
    requireRehearsal();
    int before = borrowed.size();
    Stored result = passes.get();
    List<CLBuffer<?>> own = borrowed.subList(before, borrowed.size());
    boolean hasResult = own.remove(result.buffer());
    own.forEach(engine.pool::giveBack);
    own.clear();
    if (hasResult) {
      borrowed.add(result.buffer());
    }
    return result;
  }

  /** Rehearses the run, unless that has been done. */
  void requireRehearsal() {
    Function<Run, ?> work = unrehearsed;
    if (work != null) {
      unrehearsed = null;
      rehearse(clu, work);
    }
  }

  /** Returns a buffer of at least {@code length} elements, with any contents. */
  <A> CLBuffer<A> scratch(CLType<A> type, long length) {
    CLBuffer<A> buffer = engine.pool.take(type, isRehearsal ? 1 : length);
    borrowed.add(buffer);
    return buffer;
  }

  CLBuffer<byte[]> scratch(long length, int elementSize) {
    return scratch(CLType.BYTE, Numbers.bytesOf(length, elementSize));
  }

  /** Returns scratch whose first {@code length} elements will be zeros. */
  CLBuffer<byte[]> zeros(long length, int elementSize) {
    long steps = Numbers.ceilDiv(length * elementSize, Eraser.STEP);
    CLBuffer<byte[]> buffer = scratch(steps, Eraser.STEP);
    if (!isRehearsal) {
      engine.eraser.erase(buffer, steps);
    }
    return buffer;
  }

  /**
   * Waits for the queued passes, and returns the start of a buffer. A rehearsal gets one element.
   */
  <A> A read(CLBuffer<A> buffer, long length) {
    A array = HostArrays.create(buffer.getType(), isRehearsal ? 1 : length);
    if (!isRehearsal) {
      buffer.read(0, array, 0, (int) length);
    }
    return array;
  }

  @Override
  public void close() {
    borrowed.forEach(engine.pool::giveBack);
  }
}
