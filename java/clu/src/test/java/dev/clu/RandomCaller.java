package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.RandomCalls.Era;
import dev.clu.RandomCalls.Known;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One thread of {@link RandomCalls}. */
final class RandomCaller {
  private static final long[] WILD = {
    -1, Integer.MIN_VALUE, Integer.MAX_VALUE, 1L << 32, 1L << 62, Long.MAX_VALUE, Long.MIN_VALUE
  };

  private final RandomCalls shared;
  private final int firstSlot;
  private final Random random;
  private final Referee referee = new Referee();
  private final List<Consumer<Known>> moves =
      List.of(
          this::read,
          this::read,
          this::write,
          this::writeNio,
          this::launch,
          this::launch,
          this::launch,
          this::misuseKernel,
          this::misuseRange,
          this::fill,
          this::copy,
          this::slice,
          this::map,
          this::gate,
          this::moveAsync,
          this::useImage,
          this::passNull,
          this::query);

  RandomCaller(RandomCalls shared, int number, long seed) {
    this.shared = shared;
    firstSlot = number * RandomCalls.SLOTS;
    random = new Random(seed * RandomCalls.THREADS + number);
  }

  Map<String, Long> run(long count) {
    while (referee.calls < count) {
      int slot = firstSlot + random.nextInt(RandomCalls.SLOTS);
      Known known = shared.buffers.get(slot);
      int dice = random.nextInt(20_000);
      if (known == null || dice < (known.isClosing || known.era.isEnding ? 5000 : 300)) {
        create(slot);
      } else if (dice < 19_800) {
        moves.get(random.nextInt(moves.size())).accept(known);
      } else if (dice < 19_900) {
        known.close();
        known.isClosed = true;
      } else if (dice < 19_998) {
        Optional.ofNullable(shared.buffers.get(random.nextInt(shared.buffers.length())))
            .ifPresent(Known::close);
      } else if (dice == 19_998) {
        System.gc();
      } else {
        shared.beginNewEra();
      }
    }
    return referee.outcomes;
  }

  /** For a buffer's own calls, which outlive its CLU. */
  private boolean onBuffer(Known known, boolean isRight, Runnable call) {
    return referee.call(isRight && !known.isClosed, call, () -> known.isClosing);
  }

  private boolean onQueue(Known known, boolean isRight, Runnable call) {
    return referee.call(
        isRight && !known.isClosed, call, () -> known.isClosing || known.era.isEnding);
  }

  /** Mostly from 0 to {@code most}. */
  private long number(long most) {
    return switch (random.nextInt(16)) {
      case 0 -> WILD[random.nextInt(WILD.length)];
      case 1 -> most + 1;
      case 2 -> most;
      default -> random.nextLong(Math.max(0, Math.min(most, 1 << 20)) + 1);
    };
  }

  private static boolean fits(long offset, long count, long length) {
    return offset >= 0 && count >= 0 && count <= length - offset;
  }

  /** A part of a buffer, which may not be in it. */
  private record Part(long offset, int count, boolean fits) {}

  private Part part(Known known) {
    int length = known.model.capacity();
    long offset = number(length);
    int count = (int) number(length - offset);
    return new Part(offset, count, fits(offset, count, length));
  }

  private static IntBuffer modelOf(Known known, Part part) {
    return known.model.slice((int) part.offset, part.count);
  }

  private int[] values(Part part) {
    return random.ints(part.fits ? part.count : 3).toArray();
  }

  /** The buffer that was in the slot is forgotten, closed or not. */
  private void create(int slot) {
    Era era = shared.era.get();
    // The kernel loops over a buffer, and Mesa's CPU device ends a loop after 65,535 rounds.
    long wish = number(random.nextInt(200) == 0 ? 65_000 : 600);
    long length = wish > 1 << 20 ? wish << 20 | 1L << 50 : wish;
    referee.call(
        length >= 0 && length <= 1 << 20,
        () ->
            shared.buffers.set(
                slot,
                new Known(
                    era, era.clu.createMem(CLType.INT, length), IntBuffer.allocate((int) length))),
        () -> era.isEnding);
  }

  private void read(Known known) {
    Part part = part(known);
    int[] values = values(part);
    if (onBuffer(known, part.fits, () -> known.buffer.read(part.offset, values, 0, part.count))) {
      assertThat(IntBuffer.wrap(values)).isEqualTo(modelOf(known, part));
    }
  }

  private void write(Known known) {
    Part part = part(known);
    int[] values = values(part);
    int from = random.nextInt(20) == 0 ? (int) number(2) : 0;
    if (onBuffer(
        known,
        part.fits && from == 0,
        () -> known.buffer.write(part.offset, values, from, part.count))) {
      modelOf(known, part).put(values);
    }
  }

  private void writeNio(Known known) {
    long offset = number(known.model.capacity());
    int[] values = random.ints(random.nextInt(40)).toArray();
    ByteBuffer bytes =
        random.nextBoolean() ? ByteBuffer.allocateDirect(200) : ByteBuffer.allocate(200);
    IntBuffer source =
        bytes
            .order(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
            .asIntBuffer()
            .put(3, values)
            .position(3)
            .limit(3 + values.length);
    if (onBuffer(
        known,
        fits(offset, values.length, known.model.capacity()),
        () -> known.buffer.write(offset, source))) {
      known.model.put((int) offset, values);
    }
  }

  private static void add(Known known, int amount) {
    for (int i = 0; i < known.model.capacity(); i++) {
      known.model.put(i, known.model.get(i) + amount);
    }
  }

  private void launch(Known known) {
    int amount = random.nextInt();
    Era era = known.era;
    if (onQueue(
        known,
        true,
        () ->
            era.clu
                .getCommandQueue()
                .launch(era.add, OnDevice.ONE, known.buffer, known.model.capacity(), amount))) {
      add(known, amount);
    }
  }

  private void misuseKernel(Known known) {
    Object[] wrong = {
      1.5,
      2f,
      "text",
      Long.MAX_VALUE,
      new int[3],
      new Object(),
      known.era.clu,
      CLLocal.bytes(8),
      new float[0]
    };
    Object[] args = {known.buffer, 0, 0};
    int index = random.nextInt(args.length);
    args[index] = wrong[random.nextInt(wrong.length)];
    CLKernel add = known.era.add;
    onQueue(
        known,
        false,
        switch (random.nextInt(4)) {
          case 0 -> () -> add.setArg(index, args[index]);
          case 1 -> () -> add.setArg((int) WILD[index], 0);
          case 2 -> () -> CLU.setKernelArgs(add, known.buffer, 0);
          default -> () -> known.era.clu.getCommandQueue().launch(add, OnDevice.ONE, args);
        });
  }

  private void misuseRange(Known known) {
    long wild = WILD[random.nextInt(WILD.length)];
    Supplier<CLRange> range =
        switch (random.nextInt(4)) {
          case 0 -> () -> CLRange.of(wild).local(wild);
          case 1 -> () -> CLRange.of(wild, Long.MAX_VALUE, 3);
          case 2 -> () -> CLRange.of(wild).offset(Long.MAX_VALUE);
          default -> () -> CLRange.of(7).local(2);
        };
    onQueue(
        known,
        false,
        () ->
            known.era.clu.getCommandQueue().launch(known.era.add, range.get(), known.buffer, 0, 0));
  }

  private void fill(Known known) {
    int[] pattern = random.ints(random.nextInt(5)).toArray();
    int length = known.model.capacity();
    if (onBuffer(
        known,
        Integer.bitCount(pattern.length) == 1 && length % pattern.length == 0,
        () -> known.buffer.fill(pattern))) {
      IntStream.range(0, length).forEach(i -> known.model.put(i, pattern[i % pattern.length]));
    }
  }

  private void copy(Known source) {
    Known target = shared.buffers.get(firstSlot + random.nextInt(RandomCalls.SLOTS));
    if (target == null) {
      return;
    }
    Part part = part(source);
    long to = number(target.model.capacity() - part.count);
    boolean overlaps =
        source.model.array() == target.model.array()
            && Math.abs(source.model.arrayOffset() + part.offset - target.model.arrayOffset() - to)
                < part.count;
    boolean isRight =
        part.fits
            && fits(to, part.count, target.model.capacity())
            && !overlaps
            && source.era == target.era
            && !source.isClosed
            && !target.isClosed;
    if (referee.call(
        isRight,
        () -> source.buffer.copyTo(part.offset, target.buffer, to, part.count),
        () -> source.isClosing || target.isClosing)) {
      target.model.slice((int) to, part.count).put(modelOf(source, part));
    }
  }

  /** Any device can align 1024 bytes. */
  private void slice(Known known) {
    long offset = 256 * random.nextInt(-1, 3);
    long count = number(known.model.capacity() - offset);
    int slot = firstSlot + random.nextInt(RandomCalls.SLOTS);
    onBuffer(
        known,
        fits(offset, count, known.model.capacity()),
        () ->
            shared.buffers.set(
                slot,
                new Known(
                    known.era,
                    known.buffer.slice(offset, count),
                    known.model.slice((int) offset, (int) count))));
  }

  private void map(Known known) {
    Part part = part(known);
    int[] values = values(part);
    onBuffer(
        known,
        part.fits,
        () -> {
          try (CLMapping mapping = known.buffer.map(part.offset, part.count, CLAccess.READ_WRITE)) {
            assertThat(mapping.getBytes().asIntBuffer()).isEqualTo(modelOf(known, part));
            mapping.getBytes().asIntBuffer().put(values);
            modelOf(known, part).put(values);
            onBuffer(known, false, known.buffer::read);
          }
        });
  }

  /**
   * A launch on a queue of its own waits for a user event, which is completed, failed or closed.
   */
  private void gate(Known known) {
    int amount = random.nextInt();
    int fate = random.nextInt(4);
    Era era = known.era;
    onQueue(
        known,
        true,
        () -> {
          known.buffer.read(0, new int[0], 0, 0);
          era.clu.getCommandQueue().finish();
          try (CLCommandQueue queue = era.clu.createCommandQueue();
              CLKernel own = era.program.createKernel("add");
              CLUserEvent gate = era.clu.createUserEvent()) {
            CLEvent done =
                queue.launchAsync(
                    own, OnDevice.ONE, List.of(gate), known.buffer, known.model.capacity(), amount);
            List.<Runnable>of(
                    gate::complete, gate::complete, () -> gate.fail("as planned"), gate::close)
                .get(fate)
                .run();
            if (referee.call(fate < 2, done::await, () -> false)) {
              add(known, amount);
            }
          }
        });
  }

  /** Its events are forgotten. */
  private void moveAsync(Known known) {
    Part part = part(known);
    int[] values = values(part);
    int[] back = new int[values.length];
    onQueue(
        known,
        part.fits,
        () -> {
          CLCommandQueue queue = known.era.clu.getCommandQueue();
          CLEvent written = queue.writeAsync(known.buffer, part.offset, values, 0, part.count);
          modelOf(known, part).put(values);
          CLEvent read = queue.readAsync(known.buffer, part.offset, back, 0, part.count, written);
          (random.nextInt(8) == 0 ? (Runnable) read.toFuture()::join : (Runnable) read::await)
              .run();
          assertThat(back).isEqualTo(values);
        });
  }

  private void useImage(Known known) {
    int width = (int) number(8);
    long x = number(width);
    int[] pixels = random.ints(2).toArray();
    referee.call(
        width >= 1 && width <= 9 && fits(x, 1, width),
        () -> {
          try (CLImage image = known.era.clu.createImage2D(CLImageFormat.RGBA8, width, 2)) {
            image.write(CLRect.of(1, 2).at(x, 0), pixels);
            assertThat(image.read(CLType.INT)[width + (int) x]).isEqualTo(pixels[1]);
          }
        },
        () -> known.era.isEnding);
  }

  private void passNull(Known known) {
    CLU clu = known.era.clu;
    CLBuffer<int[]> buffer = known.buffer;
    List<Runnable> calls =
        List.of(
            () -> buffer.write((int[]) null),
            () -> buffer.read((IntBuffer) null),
            () -> buffer.fill(null),
            () -> buffer.as(null),
            () -> buffer.map(0, 0, null),
            () -> buffer.copyTo(0, null, 0, 0),
            () -> buffer.copyTo(null, buffer, CLRect.of(1, 1)),
            () -> clu.createMem((float[]) null),
            () -> clu.createMem(null, 1),
            () -> clu.createProgram((CLSource) null),
            () -> clu.createProgramFromBinary(clu.getDevice(), null),
            () -> clu.createKernelFromString(null, "a", "b"),
            () -> clu.createCommandQueue(null),
            () -> clu.createSampler(true, null, null),
            () -> clu.createPinnedMemory(-1),
            () -> clu.wrapMem(0, CLType.INT),
            () -> clu.getCommandQueue().launch(null, OnDevice.ONE),
            () -> clu.getCommandQueue().launch(known.era.add, null),
            () -> clu.getCommandQueue().marker((CLEvent) null),
            () -> known.era.program.createKernel(null),
            () -> known.era.program.getBuildLog(null),
            () -> known.era.add.setArg(null, 1));
    onQueue(known, false, calls.get(random.nextInt(calls.size())));
  }

  private void query(Known known) {
    Era era = known.era;
    List<Runnable> calls =
        List.of(
            () -> assertThat(era.add.getMaxWorkGroupSize()).isPositive(),
            () -> assertThat(era.program.getDevices()).containsExactly(era.clu.getDevice()),
            () ->
                era.program
                    .createAllKernels()
                    .forEach(kernel -> assertThat(kernel.getName()).isEqualTo("add")),
            () -> era.clu.getCommandQueue().barrier().await(),
            () -> era.clu.getCommandQueue().flush(),
            () -> assertThat(era.clu.createPinnedMemory(64).getLong(56)).isZero());
    referee.call(true, calls.get(random.nextInt(calls.size())), () -> era.isEnding);
  }
}
