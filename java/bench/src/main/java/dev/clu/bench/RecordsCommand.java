package dev.clu.bench;

import dev.clu.CLArray;
import dev.clu.CLBuffer;
import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.CLVector;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * {@code bench records}: times a buffer's transfers of records against code written by hand for
 * each record, which moves the same bytes through a {@code ByteBuffer}.
 */
@Command(name = "records", description = "Times transfers of records, by CLU and by hand.")
final class RecordsCommand implements Runnable {
  private static final int ROUNDS = 9;
  private static final int SAMPLES = 64;

  @Option(names = "--bytes", description = "The size of each buffer (default: ${DEFAULT-VALUE}).")
  private int bytes = 24_000_000;

  private record Trade(int account, float price, int shares) {
    static void encode(ByteBuffer bytes, Trade[] all) {
      for (Trade trade : all) {
        bytes.putInt(trade.account).putFloat(trade.price).putInt(trade.shares);
      }
    }

    static void decode(ByteBuffer bytes, Trade[] all) {
      for (int i = 0; i < all.length; i++) {
        all[i] = new Trade(bytes.getInt(), bytes.getFloat(), bytes.getInt());
      }
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // A vector is an array.
  private record Body(@CLVector(3) float[] position, Trade last, float mass) {
    static void encode(ByteBuffer bytes, Body[] all) {
      for (Body body : all) {
        float[] position = body.position;
        bytes.putFloat(position[0]).putFloat(position[1]).putFloat(position[2]).putFloat(0);
        bytes.putInt(body.last.account).putFloat(body.last.price).putInt(body.last.shares);
        bytes.putFloat(body.mass);
      }
    }

    static void decode(ByteBuffer bytes, Body[] all) {
      for (int i = 0; i < all.length; i++) {
        float[] position = {bytes.getFloat(), bytes.getFloat(), bytes.getFloat()};
        bytes.position(bytes.position() + Float.BYTES);
        Trade last = new Trade(bytes.getInt(), bytes.getFloat(), bytes.getInt());
        all[i] = new Body(position, last, bytes.getFloat());
      }
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // A C array is an array.
  private record Signal(@CLArray(SAMPLES) float[] samples) {
    static void encode(ByteBuffer bytes, Signal[] all) {
      var floats = bytes.asFloatBuffer();
      for (Signal signal : all) {
        floats.put(signal.samples);
      }
    }

    static void decode(ByteBuffer bytes, Signal[] all) {
      var floats = bytes.asFloatBuffer();
      for (int i = 0; i < all.length; i++) {
        float[] samples = new float[SAMPLES];
        floats.get(samples);
        all[i] = new Signal(samples);
      }
    }
  }

  @Override
  public void run() {
    System.out.printf("Milliseconds: the first call, then the median of %d more%n", ROUNDS);
    try (CLU clu = CLU.open()) {
      compare(clu, Trade.class, i -> new Trade(i, i, -i), Trade::encode, Trade::decode);
      compare(
          clu,
          Body.class,
          i -> new Body(new float[] {i, 1, 2}, new Trade(i, i, -i), i),
          Body::encode,
          Body::decode);
      compare(
          clu, Signal.class, i -> new Signal(new float[SAMPLES]), Signal::encode, Signal::decode);
    }
  }

  private <R extends Record> void compare(
      CLU clu,
      Class<R> record,
      IntFunction<R> sample,
      BiConsumer<ByteBuffer, R[]> encode,
      BiConsumer<ByteBuffer, R[]> decode) {
    CLType<R[]> type = CLType.of(record);
    int count = bytes / type.getSize();
    try (CLBuffer<R[]> buffer = clu.createMem(type, count);
        CLBuffer<byte[]> raw = buffer.as(CLType.BYTE)) {
      R[] records = newArray(record, count);
      Arrays.setAll(records, sample);
      System.out.printf(Locale.ROOT, "%,d of %s, %d bytes each%n", count, type, type.getSize());
      report("write", () -> buffer.write(records));
      report(
          "write by hand",
          () -> {
            byte[] encoded = new byte[count * type.getSize()];
            encode.accept(inHostOrder(encoded), records);
            raw.write(encoded);
          });
      report("read", buffer::read);
      report("read by hand", () -> decode.accept(inHostOrder(raw.read()), newArray(record, count)));
    }
  }

  @SuppressWarnings("unchecked") // An array of the class R is an R[].
  private static <R> R[] newArray(Class<R> record, int length) {
    return (R[]) Array.newInstance(record, length);
  }

  private static ByteBuffer inHostOrder(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  private static void report(String name, Runnable work) {
    double first = millisOf(work);
    double[] later = IntStream.range(0, ROUNDS).mapToDouble(i -> millisOf(work)).sorted().toArray();
    System.out.printf(Locale.ROOT, "  %-14s %7.1f %7.1f%n", name, first, later[ROUNDS / 2]);
  }

  private static double millisOf(Runnable work) {
    // Otherwise one round would pay for collecting the garbage of another.
    System.gc();
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }
}
