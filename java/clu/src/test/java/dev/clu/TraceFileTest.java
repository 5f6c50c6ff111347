package dev.clu;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import dev.clu.CLCommandQueue.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code clu.trace(file)} writes, as another parser of JSON sees it. */
class TraceFileTest extends OnDevice {
  /** An event of Chrome's format. */
  record Event(
      String ph,
      String cat,
      String name,
      int pid,
      int tid,
      double ts,
      double dur,
      long id,
      Map<String, Object> args) {
    static List<Event> allIn(Path file) throws IOException {
      return List.of(
          new GsonBuilder()
              .setStrictness(Strictness.STRICT)
              .create()
              .fromJson(Files.readString(file), Event[].class));
    }

    boolean is(String phase, String category) {
      return ph.equals(phase) && category.equals(cat);
    }
  }

  private static final String ODD_NAME = "\"},\\\n<b>\u0000 é 😀";

  @TempDir Path folder;

  /** Launches on two queues, one of them out of order if it can be, and from a second thread. */
  private CLTrace traceSomeWork(Path file) throws InterruptedException {
    Option[] options = hasOutOfOrderQueues() ? new Option[] {Option.OUT_OF_ORDER} : new Option[0];
    try (CLTrace trace = clu.trace(file);
        CLKernel saxpy = saxpy();
        CLCommandQueue second = clu.createCommandQueue(clu.getDevice(), options);
        CLBuffer<float[]> x = clu.createMem(new float[1 << 16]);
        CLBuffer<float[]> y = clu.createMem(new float[1 << 16])) {
      Thread thread =
          new Thread(() -> second.launch(saxpy, CLRange.of(64, 2).local(8, 1), 0f, x, x), ODD_NAME);
      thread.start();
      thread.join();
      try (CLSection section = CLSection.open(clu, ODD_NAME)) {
        for (int i = 0; i < 50; i++) {
          second.launch(saxpy, CLRange.of(1 << 16), 0f, x, x);
          queue.launch(saxpy, CLRange.of(1 << 16), 0f, y, y);
          queue.writeAsync(y, new float[1 << 16]).close();
        }
      }
      return trace;
    }
  }

  @Test
  void itHasTracksArrowsAndACounter() throws Exception {
    Path file = folder.resolve("t.json");
    traceSomeWork(file);
    List<Event> events = Event.allIn(file);
    assertThat(events)
        .anyMatch(it -> it.name.equals("thread_name") && it.args.get("name").equals(ODD_NAME))
        .anyMatch(it -> it.is("X", "section") && it.name.equals(ODD_NAME))
        .anyMatch(it -> it.is("X", "kernel") && it.args.get("range").equals("64x2 by 8x1"))
        .anyMatch(it -> it.is("X", "transfer") && it.args.get("bytes").equals(4.0 * (1 << 16)))
        .anyMatch(it -> it.is("C", "memory") && (double) it.args.get("bytes") >= 8 << 16);

    List<Event> commands =
        events.stream().filter(it -> it.is("X", "kernel") || it.is("X", "transfer")).toList();
    Map<Long, List<Event>> arrows =
        events.stream().filter(it -> "link".equals(it.cat)).collect(groupingBy(Event::id));
    assertThat(arrows).hasSameSizeAs(commands).hasSizeGreaterThan(150);
    for (List<Event> ends : arrows.values()) {
      Event from = ends.stream().filter(it -> it.ph.equals("s")).findAny().orElseThrow();
      Event to = ends.stream().filter(it -> it.ph.equals("f")).findAny().orElseThrow();
      assertThat(to.ts).isGreaterThanOrEqualTo(from.ts);
      assertThat(events)
          .anyMatch(it -> it.is("X", "call") && it.tid == from.tid && it.ts == from.ts);
      assertThat(commands).anyMatch(it -> it.tid == to.tid && it.ts == to.ts);
    }
    for (List<Event> track :
        commands.stream()
            .filter(it -> it.dur > 0)
            .sorted(comparingDouble(Event::ts))
            .collect(groupingBy(Event::tid))
            .values()) {
      for (int i = 1; i < track.size(); i++) {
        assertThat(track.get(i).ts + 1e-4)
            .isGreaterThan(track.get(i - 1).ts + track.get(i - 1).dur);
      }
    }
  }

  @Test
  void kernelsLieBetweenTheirCallAndTheEndOfTheWaitForThem() throws Exception {
    Path file = folder.resolve("t.json");
    try (LongWork work = new LongWork(clu);
        CLTrace trace = clu.trace(file)) {
      work.start(queue, Duration.ofMillis(20)).close();
      queue.finish();
    }
    List<Event> events = Event.allIn(file);
    Event call = events.stream().filter(it -> it.name.equals("launch")).findFirst().orElseThrow();
    Event wait = events.stream().filter(it -> it.name.equals("finish")).findFirst().orElseThrow();
    assertThat(events.stream().filter(it -> it.is("X", "kernel")))
        .isNotEmpty()
        .allMatch(it -> it.ts >= call.ts && it.ts + it.dur <= wait.ts + wait.dur + 100);
  }

  @Test
  void aSavedTraceGivesTheSameTableAndItsSpans() throws Exception {
    Path file = folder.resolve("t.json");
    CLTrace live = traceSomeWork(file);
    List<CLSpan> spans = new ArrayList<>();
    assertThat(CLTrace.read(file, spans::add)).hasToString(live.toString());
    assertThat(
            spans.stream()
                .filter(
                    span -> span.kind() == CLSpan.Kind.KERNEL && span.section().equals(ODD_NAME)))
        .hasSize(100)
        .allMatch(
            span ->
                span.track().startsWith("queue ")
                    && span.device().contains(clu.getDevice().getName()));
    RuntimeException own = new RuntimeException();
    assertThatThrownBy(
            () ->
                CLTrace.read(
                    file,
                    span -> {
                      throw own;
                    }))
        .isSameAs(own);
  }

  @Test
  void aFileThatCannotBeWrittenIsRefusedAtTheStart() {
    assertThatThrownBy(() -> clu.trace(folder.resolve("none/t.json")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("can't write the trace to " + folder.resolve("none/t.json"));
    assertThatThrownBy(() -> clu.trace(folder)).hasMessageEndingWith("not a regular file");
    try (CLTrace first = clu.trace(folder.resolve("t.json"))) {
      assertThatThrownBy(() -> clu.trace(folder.resolve("t.json")))
          .hasMessageEndingWith("another trace is being written there");
    }
    assertThat(CLTrace.read(folder.resolve("t.json")).getAdvice()).isEmpty();
  }
}
