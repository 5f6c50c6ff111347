package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers must leave the JVM's signal handlers alone. */
@EnabledOnOs(OS.LINUX)
class SignalsTest {
  @TempDir Path folder;

  /**
   * Keeps the JVM's handlers at work while a device is opened and two kernels are built and run.
   */
  static final class BusyJvm {
    static final AtomicLong FAULTS = new AtomicLong();
    static volatile Object nothing;
    static volatile int zero;

    public static void main(String[] args) {
      for (int i = 0; i < 4; i++) {
        repeat(BusyJvm::fault);
      }
      repeat(BusyJvm::collect);
      try (CLU clu = CLU.open()) {
        Saxpy.run(clu);
        String source = "kernel void divide(global int* x) { x[0] = 7 / x[1]; x[2] = 1; }";
        CLBuffer<int[]> x = clu.createMem(new int[] {0, Integer.getInteger("divisor", 0), 0});
        clu.getCommandQueue()
            .launch(clu.createKernelFromString(source, "d", "divide"), OnDevice.ONE, x);
        System.out.println("kernel finished " + x.read()[2]);
      }
      try {
        System.out.println(7 / zero);
      } catch (ArithmeticException e) {
        System.out.println("7 / 0 threw, faults " + (FAULTS.get() > 0));
      }
    }

    static void fault() {
      try {
        nothing.hashCode();
      } catch (NullPointerException e) {
        FAULTS.incrementAndGet();
      }
    }

    static void collect() {
      System.gc();
      try {
        Thread.sleep(5);
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    static void repeat(Runnable task) {
      Thread thread =
          new Thread(
              () -> {
                while (true) {
                  task.run();
                }
              });
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Loads the drivers, and then makes the JVM take a SIGSEGV of its own. */
  static final class NullAfterLoading {
    static volatile int[] nothing;

    public static void main(String[] args) throws Exception {
      CLU.isAvailable();
      try {
        System.out.println(nothing.length);
      } catch (NullPointerException e) {
        System.out.println("caught");
      }
      Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .filter(line -> line.contains("fake_driver"))
          .forEach(line -> System.out.print(line.split(" ")[1] + " "));
    }
  }

  /** Waits to be stopped. */
  static final class Server {
    public static void main(String[] args) throws InterruptedException {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
      Saxpy.run(CLU.open());
      System.out.println("ready");
      Thread.sleep(100_000);
    }
  }

  private static final List<String> SURVIVED =
      List.of("kernel finished 1", "7 / 0 threw, faults true");

  @Test
  void aBusyJvmSurvivesEveryStart() throws Exception {
    for (int start = 0; start < ChildJvm.starts(); start++) {
      // A cold compiler is where LLVM installs its handlers.
      ChildJvm child = new ChildJvm(folder, BusyJvm.class).env("POCL_KERNEL_CACHE", start % 2);
      assertThat(child.run().succeeded()).contains(SURVIVED);
    }
  }

  @Test
  void aKernelMayDivideByZeroOnTheJavaThread() throws Exception {
    ChildJvm child = new ChildJvm(folder, BusyJvm.class).env("POCL_DEVICES", "basic");
    // After version 3, PoCL steps over a division only on its own threads, even in a C program.
    if (!CLDevice.find("cpu").getDriverVersion().startsWith("3.")) {
      child.option("-Ddivisor=1");
    }
    assertThat(child.env("CLU_DEVICE", "cpu").run().succeeded()).contains(SURVIVED);
  }

  @Test
  void theJvmsOwnChainingStillWorks() throws Exception {
    Path libjsig = Path.of(System.getProperty("java.home"), "lib", "libjsig.so");
    ChildJvm child = new ChildJvm(folder, BusyJvm.class).preloading(libjsig);
    assertThat(child.run().succeeded()).contains(SURVIVED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"constructor", "platforms"})
  void aDriverThatActsWhileItIsLoadedIsHeldOff(String moment) throws Exception {
    ChildJvm child =
        new ChildJvm(folder, NullAfterLoading.class).onlyFake("a").env("FAKE_SIGNALS", moment);
    assertThat(child.run().succeeded()).startsWith("caught");

    ChildJvm.Result unguarded = child.option("-Dclu.signal.guard=off").run();
    assertThat(unguarded.output()).doesNotContain("caught");
    assertThat(unguarded.status()).isNotZero();
  }

  @Test
  void pageProtectionsArePutBack() throws Exception {
    ChildJvm child = new ChildJvm(folder, NullAfterLoading.class).onlyFake("a");
    String guarded = child.run().succeeded();
    assertThat(guarded)
        .contains("r--p")
        .isEqualTo(child.option("-Dclu.signal.guard=off").run().succeeded());
  }

  /** Loads the fake driver first, as another binding would. */
  static final class LoadedByAnother {
    public static void main(String[] args) throws Exception {
      // The JVM may not take a fault from here on, so all that can be done before is.
      System.getLogger("warm").log(System.Logger.Level.WARNING, "logging works");
      System.load(args[0]);
      System.out.println("available " + CLU.isAvailable());
      Runtime.getRuntime().halt(0);
    }
  }

  @Test
  void handlersThatWereAlreadyReplacedGetAWarning() throws Exception {
    ChildJvm child = new ChildJvm(folder, LoadedByAnother.class).onlyFake("a").option("-Xint");
    assertThat(
            child
                .env("FAKE_SIGNALS", "constructor")
                .run(System.getProperty("fake.driver"))
                .succeeded())
        .contains(
            "replaced the JVM's handlers for signals [11] before CLU was loaded", "available true");
  }

  @Test
  void aDriverThatAnotherBindingLoadedIsHeldOffFromThenOn() throws Exception {
    ChildJvm child =
        new ChildJvm(folder, NullAfterLoading.class).onlyFake("a").env("FAKE_SIGNALS", "platforms");
    assertThat(child.preloading(Path.of(System.getProperty("fake.driver"))).run().succeeded())
        .startsWith("caught");
  }

  @Test
  void sigtermStillRunsShutdownHooks() throws Exception {
    Path log = folder.resolve("server.log");
    Process server = new ChildJvm(folder, Server.class).start(log);
    while (server.isAlive() && !Files.readString(log).contains("ready")) {
      Thread.sleep(20);
    }
    server.destroy();
    assertThat(ChildJvm.await(server, log).exitedWith(143)).endsWith("hook ran");
  }
}
