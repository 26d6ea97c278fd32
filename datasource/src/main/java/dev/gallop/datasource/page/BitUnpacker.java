package dev.gallop.datasource.page;

/** Reads integers that are packed from the least significant bit up. */
final class BitUnpacker {
  private BitUnpacker() {}

  /** The value at an index, for widths up to 64. */
  static long get(byte[] data, int start, int width, int index) {
    long bit = (long) index * width;
    int offset = start + (int) (bit >>> 3);
    int shift = (int) bit & 7;
    long value = PageBytes.longAt(data, offset) >>> shift;
    if (shift + width > Long.SIZE) {
      value |= (long) data[offset + Long.BYTES] << (Long.SIZE - shift);
    }
    return width == Long.SIZE ? value : value & ((1L << width) - 1);
  }

  /** Does what {@link #get} does for {@code count} values from {@code first}, up to width 32. */
  static void unpack(byte[] data, int start, int width, int first, int count, int[] out, int at) {
    int index = first;
    int end = first + count;
    int shift = at - first;
    for (; index < end && index % 8 != 0; index++) {
      out[shift + index] = (int) get(data, start, width, index);
    }
    if (width <= 16) {
      int groups = (end - index) / 8;
      unpackGroups(data, start + index / 8 * width, width, groups, out, shift + index);
      index += 8 * groups;
    }
    for (; index < end; index++) {
      out[shift + index] = (int) get(data, start, width, index);
    }
  }

  /** Eight values fill {@code width} bytes, and each four of them lie within one word. */
  private static void unpackGroups(
      byte[] data, int start, int width, int groups, int[] out, int at) {
    int mask = (1 << width) - 1;
    int secondOffset = width / 2;
    int secondShift = 4 * (width % 2);
    for (int group = 0; group < groups; group++) {
      int offset = start + group * width;
      long low = PageBytes.longAt(data, offset);
      long high = PageBytes.longAt(data, offset + secondOffset) >>> secondShift;
      int target = at + 8 * group;
      out[target] = (int) low & mask;
      out[target + 1] = (int) (low >>>= width) & mask;
      out[target + 2] = (int) (low >>>= width) & mask;
      out[target + 3] = (int) (low >>> width) & mask;
      out[target + 4] = (int) high & mask;
      out[target + 5] = (int) (high >>>= width) & mask;
      out[target + 6] = (int) (high >>>= width) & mask;
      out[target + 7] = (int) (high >>> width) & mask;
    }
  }
}
