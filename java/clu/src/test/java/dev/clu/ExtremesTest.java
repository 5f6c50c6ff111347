package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Programs that are valid, but that crash a driver unless CLU takes care. */
class ExtremesTest {
  private static final String BRANCH = "if (x[1]) x[0] = 2; else ";

  /** Thousands of branches overflow the usual stack, but take some drivers minutes to compile. */
  private static final int DEPTH = 700;

  private static final String SMALL_STACK = "-Xss200k";

  @TempDir Path folder;

  /** Prints what a kernel gives, or why it was refused. */
  static final class Runner {
    public static void main(String[] args) throws InterruptedException {
      CLU clu = CLU.open();
      String name = args[0].equals("name") ? "k".repeat(300) : "k";
      String body =
          switch (args[0]) {
            case "nesting" -> BRANCH.repeat(DEPTH);
            case "array" ->
                "volatile int a[3000000]; for (int i = 0; i < 3000000; i++) a[i] = i; x[1] ="
                    + " a[*x];";
            default -> "";
          };
      boolean isVast = args[0].equals("groups");
      CLRange range = isVast ? CLRange.of(1 << 17, 1 << 15).local(1, 1) : OnDevice.ONE;
      CLBuffer<int[]> x = clu.createMem(new int[2]);
      try {
        String source = "kernel void " + name + "(global int* x) { " + body + "x[0] = 7; }";
        source += OnDevice.unseenCode();
        CLKernel kernel = clu.createKernelFromString(source, "k.cl", name);
        clu.getCommandQueue().launch(kernel, range, x);
        if (isVast) {
          sayIfStillRunning(clu.getCommandQueue().marker());
        }
        System.out.println(x.read()[0]);
      } catch (IllegalArgumentException | UnsupportedOperationException e) {
        System.out.println(e.getMessage());
      }
    }

    /** A CPU takes minutes over 2³² groups, while a driver that miscounts them runs none. */
    private static void sayIfStillRunning(CLEvent end) throws InterruptedException {
      CompletableFuture<Void> done = end.toFuture();
      Thread.sleep(2000);
      if (!done.isDone()) {
        System.out.println("running");
      }
    }
  }

  /** Waits in each way for a kernel whose private array is as large as a Java thread's stack. */
  static final class Waiter {
    public static void main(String[] args) {
      CLU clu = CLU.open();
      String source =
          """
          kernel void k(global int* x) {
            volatile int a[1 << 18];
            for (int i = 0; i < 1 << 18; i += 1 << 10) a[i] = 1;
            atomic_add(x + 1, a[*x]);
          }\
          """;
      CLKernel kernel = clu.createKernelFromString(source, "k.cl", "k");
      CLBuffer<int[]> x = clu.createMem(new int[2]);
      List<Consumer<CLCommandQueue>> waits =
          List.of(
              CLCommandQueue::finish,
              CLCommandQueue::close,
              queue -> queue.marker().await(),
              queue -> x.read(),
              queue -> x.write(0, new int[1], 0, 1),
              queue -> x.map(0, 1, CLAccess.READ_ONLY).close());
      for (Consumer<CLCommandQueue> wait : waits) {
        try (CLCommandQueue queue = clu.createCommandQueue()) {
          for (int i = 0; i < 20; i++) {
            queue.launch(kernel, CLRange.of(64).local(1), x);
          }
          wait.accept(queue);
        }
      }
      System.out.println(x.read()[1]);
    }
  }

  /** Takes a deeply nested kernel through every call that may compile it, short of a launch. */
  static final class Exporter {
    public static void main(String[] args) {
      CLU clu = CLU.open();
      String source = "kernel void k(global int* x) { " + BRANCH.repeat(DEPTH) + "*x = 7; }";
      CLProgram program =
          clu.createProgram(CLSource.of("k.cl", source + OnDevice.unseenCode())).build();
      ByteBuffer binary = program.getBinary(clu.getDevice());
      CLProgram loaded = clu.createProgramFromBinary(clu.getDevice(), binary);
      loaded.createAllKernels();
      CLKernel kernel = loaded.createKernel("k");
      System.out.println(kernel.getName() + " " + (kernel.getMaxWorkGroupSize() > 0));
      clu.close();
    }
  }

  @Test
  void theCompilerHasMoreStackThanAJavaThread() throws Exception {
    ChildJvm child = new ChildJvm(folder, Runner.class).option(SMALL_STACK);
    assertThat(child.run("nesting").succeeded()).isEqualTo("7");
  }

  @Test
  void soHasEveryOtherCallThatMayCompile() throws Exception {
    ChildJvm child =
        new ChildJvm(folder, Exporter.class).option(SMALL_STACK).env("CLU_CACHE", "on");
    assertThat(child.run().succeeded()).isEqualTo("k true");
  }

  @Test
  void aLongNameRunsOrIsRefused() throws Exception {
    assertThat(new ChildJvm(folder, Runner.class).run("name").succeeded())
        .matches("7|.* PoCL can take .*");
  }

  @Test
  @Timeout(120)
  void moreGroupsThanADriverMayCountRunOrAreRefused() throws Exception {
    Path log = folder.resolve("groups.log");
    Process child = new ChildJvm(folder, Runner.class).start(log, "groups");
    try {
      while (child.isAlive() && !Files.readString(log).endsWith("\n")) {
        Thread.sleep(20);
      }
      assertThat(Files.readString(log).lines().findFirst().orElse(""))
          .matches("7|running|.* (PoCL|Mesa) can count.*");
    } finally {
      child.destroyForcibly().waitFor();
    }
  }

  @Test
  void aLargePrivateArrayDoesNotOverflowTheStackOfAThreadThatWaits() throws Exception {
    assumeTrue(OnDevice.isOn("Intel(R) OpenCL"), "only this driver runs kernels on such a thread");
    assertThat(new ChildJvm(folder, Waiter.class).run().succeeded()).isEqualTo("7680");
  }

  @Test
  void aHugePrivateArrayRunsOrIsRefused() throws Exception {
    assumeTrue(
        OnDevice.isOn(OnDevice.MESA) || OnDevice.isOn("Intel(R) OpenCL"),
        "PoCL doesn't tell the size, and a GPU has limits of its own");
    assertThat(new ChildJvm(folder, Runner.class).run("array").succeeded())
        .startsWith(
            OnDevice.isOn(OnDevice.MESA) ? "a kernel needs 12000000 bytes of private" : "7");
  }
}
