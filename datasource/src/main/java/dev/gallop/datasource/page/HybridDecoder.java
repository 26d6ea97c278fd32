package dev.gallop.datasource.page;

import java.util.Arrays;

/** Parquet's mix of repeated and bit-packed runs, used for levels, dictionary ids and booleans. */
final class HybridDecoder {
  private final PageBytes bytes;
  private final int width;
  private int left;
  private boolean repeated;
  private int value;
  private int packedStart;
  private int packedIndex;

  HybridDecoder(PageBytes bytes, int width) {
    this.bytes = bytes;
    this.width = MalformedPageException.checkRange(width, Integer.SIZE, "a bit width");
  }

  void read(int[] out, int from, int count) {
    for (int at = from, end = from + count; at < end; ) {
      int taken = Math.min(end - at, available());
      if (repeated) {
        Arrays.fill(out, at, at + taken, value);
      } else {
        BitUnpacker.unpack(bytes.array, packedStart, width, packedIndex, taken, out, at);
      }
      consume(taken);
      at += taken;
    }
  }

  void skip(int count) {
    for (int rest = count; rest > 0; ) {
      int taken = Math.min(rest, available());
      consume(taken);
      rest -= taken;
    }
  }

  /** Skips the next values if one run makes them all equal to {@code expected}. */
  boolean skipIfAll(int expected, int count) {
    if (available() < count || !repeated || value != expected) {
      return false;
    }
    consume(count);
    return true;
  }

  private void consume(int count) {
    left -= count;
    packedIndex += count;
  }

  private int available() {
    while (left == 0) {
      long header = bytes.readVarint();
      long length = MalformedPageException.checkRange(header >>> 1, Integer.MAX_VALUE, "a run");
      repeated = (header & 1) == 0;
      packedIndex = 0;
      if (repeated) {
        left = (int) length;
        value = 0;
        for (int shift = 0; shift < width; shift += Byte.SIZE) {
          value |= bytes.readByte() << shift;
        }
      } else {
        // Some writers leave out the padding of the last group.
        long size = Math.min(length * width, bytes.remaining());
        packedStart = bytes.take(size);
        left = (int) Math.min(Integer.MAX_VALUE, width == 0 ? length * 8 : size * 8 / width);
      }
    }
    return left;
  }
}
