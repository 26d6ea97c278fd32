package dev.gallop.datasource.page;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A position in the bytes of a page. Reading past their end fails. */
final class PageBytes {
  /** Readable bytes after the end of every page buffer, so that unpacking can load whole words. */
  static final int SLACK = 48;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  final byte[] array;
  private final int end;
  private int position;

  PageBytes(byte[] array, int from, int to) {
    this.array = array;
    this.position = from;
    this.end = to;
  }

  static int intAt(byte[] array, int offset) {
    return (int) INT.get(array, offset);
  }

  static long longAt(byte[] array, int offset) {
    return (long) LONG.get(array, offset);
  }

  int position() {
    return position;
  }

  int remaining() {
    return end - position;
  }

  /** Moves past some bytes, and returns where they start. */
  int take(long bytes) {
    int start = position;
    position += MalformedPageException.checkRange(bytes, end - start, "a length inside the page");
    return start;
  }

  PageBytes takeSlice(long bytes) {
    int start = take(bytes);
    return new PageBytes(array, start, position);
  }

  ByteBuffer takeBuffer(long bytes) {
    int start = take(bytes);
    return ByteBuffer.wrap(array, start, position - start).order(ByteOrder.LITTLE_ENDIAN);
  }

  int readByte() {
    return array[take(1)] & 0xFF;
  }

  int readInt() {
    return intAt(array, take(Integer.BYTES));
  }

  long readVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new MalformedPageException("a variable-length integer has over ten bytes");
  }

  long readZigZag() {
    long value = readVarint();
    return (value >>> 1) ^ -(value & 1);
  }
}
