package dev.clu;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;

/** CLU's events in Flight Recorder. */
final class FlightEvents {
  /**
   * A {@link CLSpan}. A command's times are known only afterwards, and an event can't be dated
   * back, so its own fields hold the times and the thread.
   */
  @Category("CLU")
  @StackTrace(false)
  abstract static class SpanEvent extends Event {
    @Label("Name")
    String name = "";

    @Label("Detail")
    String detail = "";

    @Label("Section")
    String section = "";

    @Label("Device")
    String device = "";

    @Label("Thread or Queue")
    String track = "";

    @Label("Began")
    @Timestamp
    long began;

    @Label("Began on CLU's Clock")
    @Timespan
    long offset;

    @Label("Time")
    @Timespan
    long time;

    @Label("Size")
    @DataAmount
    long bytes;
  }

  @Name("dev.clu.Kernel")
  @Label("Kernel")
  @Description("A queue ran a kernel")
  static final class Kernel extends SpanEvent {}

  @Name("dev.clu.Transfer")
  @Label("Transfer")
  @Description("A queue moved bytes")
  static final class Transfer extends SpanEvent {}

  @Name("dev.clu.Build")
  @Label("Build")
  @Description("A thread built a program")
  static final class Build extends SpanEvent {}

  @Name("dev.clu.CacheHit")
  @Label("Cache Hit")
  @Description("A thread found a program already built")
  static final class CacheHit extends SpanEvent {}

  @Name("dev.clu.Allocation")
  @Label("Allocation")
  @Description("A thread made or released device memory")
  static final class Allocation extends SpanEvent {}

  /** Calls would double the events, and say little that their commands don't. */
  @Enabled(false)
  @Name("dev.clu.Call")
  @Label("Call")
  @Description("A thread queued a command")
  static final class Call extends SpanEvent {}

  @Name("dev.clu.Wait")
  @Label("Wait")
  @Description("A thread waited for a device")
  static final class Wait extends SpanEvent {}

  @Name("dev.clu.Setup")
  @Label("Setup")
  @Description("A thread made a context, a queue or a kernel")
  static final class Setup extends SpanEvent {}

  @Name("dev.clu.Section")
  @Label("Section")
  @Description("A thread ran a stream or a named stretch of code")
  static final class Section extends SpanEvent {}

  @Name("dev.clu.Memory")
  @Label("Device Memory")
  @Description("The bytes in use on a device changed")
  static final class Memory extends SpanEvent {}

  /** It is periodic so that CLU can have a hook at the end of each chunk. */
  @Name("dev.clu.Dropped")
  @Label("Dropped Events")
  @Description("Events were made faster than they could be recorded")
  @Category("CLU")
  @StackTrace(false)
  @Period("endChunk")
  static final class Dropped extends Event {
    @Label("Count")
    long count;
  }

  private FlightEvents() {}

  /** Makes the events known to Flight Recorder, and returns the types of those for spans. */
  static List<EventType> register(Runnable chunkHook) {
    FlightRecorder.addPeriodicEvent(Dropped.class, chunkHook);
    return Stream.of(CLSpan.Kind.values())
        .map(kind -> EventType.getEventType(eventOf(kind).getClass()))
        .toList();
  }

  /** {@code origin} is when the spans' clock stood at zero. */
  static void commit(CLSpan span, Instant origin) {
    SpanEvent event = eventOf(span.kind());
    event.name = span.name();
    event.detail = span.detail();
    event.section = span.section();
    event.device = span.device();
    event.track = span.track();
    event.began = origin.plus(span.start()).toEpochMilli();
    event.offset = span.start().toNanos();
    event.time = span.time().toNanos();
    event.bytes = span.bytes();
    event.commit();
  }

  static void commitDropped(long count) {
    Dropped event = new Dropped();
    event.count = count;
    event.commit();
  }

  private static SpanEvent eventOf(CLSpan.Kind kind) {
    return switch (kind) {
      case KERNEL -> new Kernel();
      case TRANSFER -> new Transfer();
      case BUILD -> new Build();
      case CACHE_HIT -> new CacheHit();
      case ALLOCATION -> new Allocation();
      case CALL -> new Call();
      case WAIT -> new Wait();
      case SETUP -> new Setup();
      case SECTION -> new Section();
      case MEMORY -> new Memory();
    };
  }
}
