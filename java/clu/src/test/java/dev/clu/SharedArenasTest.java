package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLDevice.Feature;
import dev.clu.CLSharedArena.Grain;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Shared virtual memory. */
class SharedArenasTest extends OnDevice {
  private static final String SOURCE =
      """
      typedef struct { global int* values; int length; } Row;
      kernel void sum(global const Row* row, global long* out) {
        *out = 0;
        for (int i = 0; i < row->length; i++) *out += row->values[i]++;
      }
      kernel void locate(global int* p, global long* out) { *out = (long) p; }
      """;

  record Row(long values, int length) {}

  private static Feature featureOf(Grain grain) {
    return switch (grain) {
      case COARSE -> Feature.COARSE_SVM;
      case FINE -> Feature.FINE_SVM;
      case FINE_WITH_ATOMICS -> Feature.SVM_ATOMICS;
    };
  }

  private CLSharedArena open(Grain grain) {
    assumeTrue(clu.getDevice().supports(featureOf(grain)), "the device lacks this grain");
    return CLSharedArena.open(clu, grain);
  }

  private CLKernel kernel(String name) {
    return clu.createKernelFromString(SOURCE, "rows.cl", name);
  }

  /** Returns a row that points to the elements of {@code values} from the second on. */
  private static CLBuffer<Row[]> rowOf(CLSharedArena arena, CLBuffer<int[]> values) {
    CLBuffer<Row[]> row = arena.allocate(CLType.of(Row.class), 1);
    row.write(new Row[] {new Row(arena.getAddress(values, 1), (int) values.getLength() - 1)});
    return row;
  }

  @Test
  void aGrainOpensExactlyIfTheDeviceHasIt() {
    for (Grain grain : Grain.values()) {
      if (clu.getDevice().supports(featureOf(grain))) {
        try (CLSharedArena arena = CLSharedArena.open(clu, grain)) {
          assertThat(arena.allocate(CLType.INT, 3).read()).containsExactly(0, 0, 0);
          assertThat(arena.getAddress(arena.allocate(CLType.INT, 0), 0)).isZero();
        }
      } else {
        assertThatThrownBy(() -> CLSharedArena.open(clu, grain))
            .isInstanceOf(UnsupportedOperationException.class)
            .hasMessageEndingWith("shared virtual memory");
      }
    }
  }

  @Test
  void aBufferThatIsAllocatedAfterALaunchWaitsForItToo() throws Exception {
    try (CLSharedArena arena = open(Grain.COARSE)) {
      CLUserEvent gate = clu.createUserEvent();
      CLBuffer<int[]> early = arena.allocate(CLType.INT, 1);
      clu.createCommandQueue()
          .launchAsync(
              kernel("locate"), CLRange.of(1), List.of(gate), early, clu.createMem(CLType.LONG, 1));
      CompletableFuture<int[]> late =
          CompletableFuture.supplyAsync(arena.allocate(CLType.INT, 1)::read);
      Thread.sleep(200);
      boolean hasWaited = !late.isDone();
      gate.complete();
      assertThat(late.get()).containsExactly(0);
      assertThat(hasWaited).isTrue();
    }
  }

  @Test
  void nothingIsAllocatedAfterAShutdown() {
    open(Grain.COARSE).close();
    CLU other = CLU.open(clu.getDevice());
    try (CLSharedArena arena = CLSharedArena.open(other, Grain.COARSE)) {
      other.close();
      assertThatThrownBy(() -> arena.allocate(CLType.INT, 1))
          .isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void aKernelFollowsAPointerIntoAnotherBuffer() {
    try (CLSharedArena arena = open(Grain.COARSE)) {
      CLBuffer<int[]> values = arena.allocate(CLType.INT, 4);
      values.write(new int[] {1, 2, 3, 4});
      CLBuffer<long[]> out = clu.createMem(CLType.LONG, 1);
      queue.launch(kernel("sum"), ONE, rowOf(arena, values), out);
      assertThat(out.read()).containsExactly(9);
      assertThat(values.read()).containsExactly(1, 3, 4, 5);
    }
  }

  @Test
  void aKernelSeesTheHostsAddressOfABufferAndOfASlice() {
    try (CLSharedArena arena = open(Grain.COARSE)) {
      int start = clu.getDevice().getSliceAlignment();
      CLBuffer<int[]> whole = arena.allocate(CLType.INT, start + 1);
      CLBuffer<long[]> out = clu.createMem(CLType.LONG, 1);
      queue.launch(kernel("locate"), ONE, whole, out);
      assertThat(out.read()).containsExactly(arena.getAddress(whole, 0));
      queue.launch(kernel("locate"), ONE, whole.slice(start, 1), out);
      assertThat(out.read()).containsExactly(arena.getAddress(whole, start));
    }
  }

  @Test
  void whatPointersLeadToOutlastsTheArenaWhileLaunchesNeedIt() {
    // Memory of this size goes back to the system when it is freed, so a late access would crash.
    int length = 16 << 20;
    CLKernel sum = kernel("sum");
    CLBuffer<long[]> out = clu.createMem(CLType.LONG, 1);
    CLUserEvent gate = clu.createUserEvent();
    try (CLCommandQueue other = clu.createCommandQueue()) {
      try (CLSharedArena arena = open(Grain.COARSE)) {
        CLBuffer<int[]> values = arena.allocate(CLType.INT, length);
        CLBuffer<Row[]> row = rowOf(arena, values);
        values.close();
        other.launchAsync(sum, ONE, List.of(gate), row, out);
        other.launch(sum, ONE, row, out);
      }
      gate.complete();
      assertThat(out.read()).containsExactly(length - 1);
    }
    assertThatIllegalStateException().isThrownBy(() -> queue.launch(sum, ONE));
    // The driver must no longer be told of the arena's memory.
    queue.launch(sum, ONE, clu.createMem(CLType.of(Row.class), 1), out);
    assertThat(out.read()).containsExactly(0);
  }

  @Test
  void aReadWaitsForALaunchThatReachesItOnlyThroughAPointer() {
    try (CLSharedArena arena = open(Grain.COARSE);
        CLCommandQueue other = clu.createCommandQueue()) {
      CLBuffer<int[]> values = arena.allocate(CLType.INT, 1 << 22);
      other.launch(kernel("sum"), ONE, rowOf(arena, values), clu.createMem(CLType.LONG, 1));
      int[] last = new int[1];
      values.read(values.getLength() - 1, last, 0, 1);
      assertThat(last).containsExactly(1);
    }
  }

  @Test
  void fineGrainedBytesNeedNoTransferAndStayValid() throws InterruptedException {
    ByteBuffer bytes;
    try (CLSharedArena arena = open(Grain.FINE)) {
      CLBuffer<int[]> values = arena.allocate(CLType.INT, 16 << 20);
      bytes = arena.getBytes(values).putInt(4, 7);
      queue.launch(kernel("sum"), ONE, rowOf(arena, values), clu.createMem(CLType.LONG, 1));
      queue.finish();
    }
    System.gc();
    Thread.sleep(100);
    assertThat(bytes.getInt(4)).isEqualTo(8);
  }

  @Test
  void theHostAndARunningKernelTakeTurnsThroughAtomics() throws InterruptedException {
    assumeLaunchesDoNotWait();
    try (CLSharedArena arena = open(Grain.FINE_WITH_ATOMICS)) {
      String source =
          """
          kernel void answer(global atomic_int* turn) {
            atomic_store(turn, 1);
            while (atomic_load(turn) != 2) {}
            atomic_store(turn, 3);
          }\
          """;
      CLProgram program = clu.createProgram(CLSource.of("turn.cl", source)).build("-cl-std=CL3.0");
      CLBuffer<int[]> turn = arena.allocate(CLType.INT, 1);
      ByteBuffer bytes = arena.getBytes(turn);
      VarHandle ints = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
      CLEvent done = queue.launchAsync(program.createKernel("answer"), ONE, List.of(), turn);
      while (!ints.compareAndSet(bytes, 0, 1, 2)) {
        Thread.sleep(1);
      }
      done.await();
      assertThat(bytes.getInt(0)).isEqualTo(3);
    }
  }

  @Test
  void whatCouldDangleOrRaceIsRefused() {
    try (CLSharedArena arena = open(Grain.COARSE);
        CLSharedArena other = open(Grain.COARSE)) {
      CLBuffer<int[]> values = arena.allocate(CLType.INT, 2);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> other.getAddress(values, 0))
          .withMessage("the buffer is not of this arena, so a pointer to it could dangle");
      assertThatIndexOutOfBoundsException().isThrownBy(() -> arena.getAddress(values, 3));
      assertThatIllegalStateException().isThrownBy(() -> arena.getBytes(values));
      CLBuffer<Row[]> row = rowOf(arena, values);
      CLBuffer<long[]> out = clu.createMem(CLType.LONG, 1);
      try (CLMapping mapping = values.map(0, 2, CLAccess.WRITE_ONLY)) {
        mapping.getBytes().putInt(0).putInt(5);
        assertThatIllegalStateException()
            .isThrownBy(() -> queue.launch(kernel("sum"), ONE, row, out))
            .withMessageContaining("is of an arena with a buffer that is mapped");
      }
      queue.launch(kernel("sum"), ONE, row, out);
      assertThat(out.read()).containsExactly(5);
    }
  }
}
