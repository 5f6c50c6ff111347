package dev.clu.stream;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What a pass tells the host; see {@code status.cl}.
 *
 * @param bytes the whole struct, which starts with the result of a reduction
 */
record Status(ByteBuffer bytes) {
  static final int SIZE = 40;

  // The faults that the kernels themselves report.
  static final int BIN_OUT_OF_RANGE = -1;
  static final int LOOP_CUT_SHORT = -2;

  /** Returns the status of a pass that has found this many elements, whose result is zero. */
  static Status counting(long count) {
    Status status = of(new byte[SIZE]);
    status.bytes.putLong(8, count);
    return status;
  }

  static Status of(byte[] bytes) {
    return new Status(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()));
  }

  long count() {
    return bytes.getLong(8);
  }

  int fault() {
    return bytes.getInt(16);
  }

  int place() {
    return bytes.getInt(20);
  }

  long index() {
    return bytes.getLong(24);
  }

  long length() {
    return bytes.getLong(32);
  }
}
