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
