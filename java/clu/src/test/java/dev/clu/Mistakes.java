package dev.clu;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Makes mistakes on purpose in a child JVM, and prints what comes of each. */
final class Mistakes {
  static final int LENGTH = 1000;
  static final long[] NEAR = {1000, 1001, 1023, 1024, 4000, -1, -3000};
  static final long[] FAR = {100_000, 2_000_000_000, -2_000_000_000};

  private static final String SOURCE =
      """
      typedef struct { int id; float mass; float2 at; } P;
      typedef float real;
      kernel void poke(global float* x, long at) { x[0] = 7; x[at] = 1; }
      kernel void peek(global const float* x, long at, global float* out) { *out = x[at]; }
      kernel void fill(global float* x) { x[get_global_id(0)] += 1; }
      kernel void copy(global const float* from, global float* to) {
        to[get_global_id(0)] = from[get_global_id(0)];
      }
      kernel void both(global float* a, global float* b) { a[0] = 3; b[1] = 4; }
      kernel void weigh(global P* p, int at) { p[at].mass = 1; }
      kernel void raw(global void* p, int at) { ((global char*) p)[at] = 0; }
      kernel void scratch(local real* tile) { tile[0] = 1; }
      """;

  private final CLU clu = CLU.open();
  private final CLCommandQueue queue = clu.getCommandQueue();
  private final CLProgram program = clu.createProgram(CLSource.of("bugs.cl", SOURCE)).build();
  private final Map<String, CLKernel> kernels = new HashMap<>();
  private final CLBuffer<float[]> x = floats(LENGTH);

  /** With the argument {@code fenced}, it also makes the mistakes that only fences survive. */
  public static void main(String[] args) {
    Mistakes mistakes = new Mistakes();
    mistakes.writeNear();
    mistakes.misuseOtherwise();
    mistakes.makeNoMistake();
    if (List.of(args).contains("fenced")) {
      mistakes.strayFar();
    }
    mistakes.strayBeforeClosing();
  }

  /** Runs {@code child}, and returns what came of each mistake by its name. */
  static Map<String, String> outcomes(ChildJvm child, String... args)
      throws IOException, InterruptedException {
    Map<String, String> outcomes = new HashMap<>();
    for (String line : child.run(args).succeeded().lines().toList()) {
      String[] parts = line.split(" => ", 2);
      if (parts.length == 2) {
        outcomes.put(parts[0], parts[1].replace("\\n", "\n"));
      }
    }
    return outcomes;
  }

  static ChildJvm child(Path folder) {
    return new ChildJvm(folder, Mistakes.class).option("-Dclu.check=true");
  }

  /** Prints the result of {@code action}, or else what it throws. */
  static void attempt(String name, Callable<?> action) {
    String outcome;
    try {
      outcome = String.valueOf(action.call());
    } catch (Exception e) {
      outcome = e.getClass().getSimpleName() + ": " + e.getMessage();
    }
    System.out.println(name + " => " + outcome.replace("\n", "\\n"));
  }

  private void writeNear() {
    for (long at : NEAR) {
      attempt("write " + at, () -> run("poke", 1, x, at));
    }
    attempt("kept", () -> x.read()[0]);
    attempt("too many items", () -> run("fill", LENGTH + 1, x));
    attempt("copy too much", () -> run("copy", LENGTH + 1, x, floats(LENGTH)));
    attempt("struct", () -> run("weigh", 1, x, 250));
    attempt("void", () -> run("raw", 1, x, 4001));

    CLBuffer<float[]> whole = floats(4096);
    CLBuffer<float[]> slice = whole.slice(1024, 100);
    attempt("after a slice", () -> run("poke", 1, slice, 100));
    attempt("before a slice", () -> run("poke", 1, slice, -1));
    attempt("around a slice", () -> Arrays.toString(at(whole, 1023, 1024, 1124)));
  }

  private void misuseOtherwise() {
    CLBuffer<float[]> constant = clu.createMem(CLType.FLOAT, LENGTH, CLAccess.READ_ONLY);
    attempt("read-only", () -> run("both", 1, x, constant));
    attempt("read-only after", () -> constant.read()[1]);
    attempt("local", () -> run("scratch", 1, CLLocal.of(CLType.INT, 4)));

    CLUserEvent gate = clu.createUserEvent();
    CLEvent held = queue.launchAsync(kernel("poke"), OnDevice.ONE, List.of(gate), x, LENGTH);
    gate.complete();
    attempt("held", () -> waitFor(held::await));

    CLUserEvent second = clu.createUserEvent();
    queue.marker(second);
    queue.launch(kernel("poke"), OnDevice.ONE, x, -1);
    second.complete();
    attempt("held with no event", () -> waitFor(queue::finish));
  }

  private void makeNoMistake() {
    CLBuffer<float[]> y = floats(4096);
    attempt("same twice", () -> run("both", 1, y, y) + Arrays.toString(at(y, 0, 1)));
    CLBuffer<float[]> z = floats(4096);
    CLBuffer<float[]> front = z.slice(0, 8);
    attempt("overlap", () -> run("both", 1, z, front) + Arrays.toString(at(z, 0, 1)));
    attempt("right local", () -> run("scratch", 1, CLLocal.of(CLType.FLOAT, 4)));
    attempt("right", () -> run("poke", 1, x, LENGTH - 1) + x.read()[LENGTH - 1]);
  }

  private void strayFar() {
    CLBuffer<float[]> out = floats(1);
    CLBuffer<float[]> slice = floats(4096).slice(1024, 1024);
    for (long at : FAR) {
      attempt("write " + at, () -> run("poke", 1, x, at));
      attempt("read " + at, () -> run("peek", 1, x, at, out));
    }
    attempt("read after a slice", () -> run("peek", 1, slice, 1024, out));
    attempt("far too many items", () -> run("fill", 1 << 22, x));

    List<CLBuffer<float[]>> many = new ArrayList<>();
    while (many.size() < 2500) {
      many.add(floats(LENGTH));
    }
    attempt("one of thousands", () -> run("poke", 1, many.get(2499), FAR[1]));
    many.forEach(CLBuffer::close);
  }

  private void strayBeforeClosing() {
    CLUserEvent gate = clu.createUserEvent();
    queue.marker(gate);
    queue.launch(kernel("poke"), OnDevice.ONE, x, -2);
    gate.complete();
    attempt("held until closing", () -> waitFor(clu::close));
  }

  private CLKernel kernel(String name) {
    return kernels.computeIfAbsent(name, program::createKernel);
  }

  private CLBuffer<float[]> floats(int length) {
    return clu.createMem(CLType.FLOAT, length);
  }

  private String run(String kernel, long items, Object... args) {
    return waitFor(() -> queue.launch(kernel(kernel), CLRange.of(items), args));
  }

  private static String waitFor(Runnable action) {
    action.run();
    return "ran ";
  }

  private static float[] at(CLBuffer<float[]> buffer, int... indexes) {
    float[] all = buffer.read();
    float[] chosen = new float[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      chosen[i] = all[indexes[i]];
    }
    return chosen;
  }
}
