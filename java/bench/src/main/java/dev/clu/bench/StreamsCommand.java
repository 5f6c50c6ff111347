package dev.clu.bench;

import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.stream.CLList;
import dev.clu.stream.CLStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * {@code bench streams}: times the algorithms on elements that are already on the device, with a
 * list for the result there too. {@code peers/streams.py} and {@code peers/streams.cu} time the
 * same.
 */
@Command(name = "streams", description = "Times sums, scans, filters, histograms and sorts.")
final class StreamsCommand implements Runnable {
  @Option(
      names = "--sizes",
      split = ",",
      description = "Powers of two (default: ${DEFAULT-VALUE}).")
  private List<Integer> sizes = List.of(12, 16, 20, 24);

  @Option(names = "--only", description = "Runs only the jobs in whose names this is found.")
  private Pattern only = Pattern.compile("");

  @Option(names = "--java", description = "Also times the JDK, where it has the job.")
  private boolean hasJava;

  /** What Java's filter gave, so that the work is not left out. */
  int[] kept = {};

  private record Pair(int key, int value) {}

  @Override
  public void run() {
    try (CLU clu = CLU.open()) {
      System.out.println(clu.getDevice() + ", Java " + Runtime.version());
      for (int size : sizes) {
        ofFloats(clu, 1 << size);
        ofInts(clu, 1 << size);
      }
    }
  }

  private void ofFloats(CLU clu, int length) {
    try (CLList<Float> list = CLStream.uniform(clu, length, 1).toList()) {
      CLStream<Float> floats = list.stream();
      time("sum", length, floats::sum);
      time("sum of a curve", length, floats.map(LambdasCommand::curve)::sum);
      timeInto(clu, "uniform", length, CLStream.uniform(clu, length, 2), race -> {});
      timeInto(clu, "scan of floats", length, floats.scan(0f, Float::sum), race -> {});
    }
  }

  private void ofInts(CLU clu, int length) {
    CLStream<Integer> random =
        CLStream.uniform(clu, length, 3)
            .zip(
                CLStream.uniform(clu, length, 4),
                (a, b) -> (int) (a * 65536) << 16 | (int) (b * 65536));
    try (CLList<Integer> list = random.toList();
        CLList<Pair> pairs = random.zip(CLStream.range(clu, length), Pair::new).toList()) {
      CLStream<Integer> ints = list.stream();
      int[] array = hasJava ? list.toArray(CLType.INT) : new int[0];
      int[] copy = array.clone();
      Runnable refill = () -> System.arraycopy(array, 0, copy, 0, array.length);
      timeInto(
          clu,
          "scan of integers",
          length,
          ints.scan(0, Integer::sum),
          race -> race.add("parallelPrefix", () -> Arrays.parallelPrefix(copy, Integer::sum)));
      timeInto(
          clu,
          "filter",
          length,
          ints.filter(v -> v > 0),
          race ->
              race.add(
                  "parallel stream",
                  () -> kept = Arrays.stream(array).parallel().filter(v -> v > 0).toArray()));
      timeInto(
          clu,
          "map, filter and scan",
          length,
          ints.map(v -> v * 3).filter(v -> v > 0).scan(0, Integer::sum),
          race -> {});
      time("histogram", length, () -> ints.histogram(256, v -> v >>> 24));
      timeInto(
          clu,
          "sort",
          length,
          ints.sorted(),
          race ->
              race.add(
                  "parallelSort",
                  () -> {
                    refill.run();
                    Arrays.parallelSort(copy);
                  }));
      timeInto(clu, "sort of pairs", length, pairs.stream().sortedBy(Pair::key), race -> {});
    }
  }

  private void time(String job, int length, Runnable work) {
    if (only.matcher(job).find()) {
      new Race(job, length).add("CLU", work).run();
    }
  }

  private <T> void timeInto(
      CLU clu, String job, int length, CLStream<T> stream, Consumer<Race> addJava) {
    if (!only.matcher(job).find()) {
      return;
    }
    try (CLList<T> target = stream.toList()) {
      Race race = new Race(job, length);
      race.add(
          "CLU",
          () -> {
            stream.into(target);
            clu.getCommandQueue().finish();
          });
      race.add(
          "CLU, to a new list",
          () -> {
            stream.toList().close();
            clu.getCommandQueue().finish();
          });
      if (hasJava) {
        addJava.accept(race);
      }
      race.run();
    }
  }
}
