package dev.gallop.core.range;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A bit array with summary levels: each has a bit for every word below it that is not zero. */
final class BitTree {
  private static final int WORD_SHIFT = 6;

  private final long[][] levels;
  private int lowest = Integer.MAX_VALUE;

  BitTree(int size) {
    List<long[]> arrays = new ArrayList<>();
    int words = size;
    do {
      words = (words >>> WORD_SHIFT) + 1;
      arrays.add(new long[words]);
    } while (words > 1);
    this.levels = arrays.toArray(long[][]::new);
  }

  void clear() {
    for (long[] level : levels) {
      Arrays.fill(level, 0);
    }
    lowest = Integer.MAX_VALUE;
  }

  void set(int position) {
    lowest = Math.min(lowest, position);
    int bit = position;
    for (long[] level : levels) {
      long word = level[bit >>> WORD_SHIFT];
      level[bit >>> WORD_SHIFT] = word | 1L << bit;
      if (word != 0) {
        return;
      }
      bit >>>= WORD_SHIFT;
    }
  }

  /**
   * Writes the set positions in {@code from..to}, the greatest first, from {@code start} on.
   *
   * @return where the written ones end, which is {@code end} if there may be more
   */
  int collect(int from, int to, int[] out, int start, int end) {
    int count = start;
    for (int top = to; top > lowest && count < end; ) {
      int last = lastUpTo(top - 1);
      if (last < from) {
        break;
      }
      top = last & -Long.SIZE;
      long word = levels[0][last >>> WORD_SHIFT] & upTo(last) & (from > top ? -1L << from : -1L);
      // Clearing the lowest bit is the quick step, so a word is read backwards.
      for (word = Long.reverse(word); word != 0 && count < end; word &= word - 1) {
        out[count++] = top + Long.SIZE - 1 - Long.numberOfTrailingZeros(word);
      }
    }
    return count;
  }

  /** The greatest set position that is at most the given one. There must be one. */
  private int lastUpTo(int position) {
    int level = 0;
    int bit = position;
    long word;
    while ((word = levels[level][bit >>> WORD_SHIFT] & upTo(bit)) == 0) {
      bit = (bit >>> WORD_SHIFT) - 1;
      level++;
    }
    bit = (bit & -Long.SIZE) + highestBit(word);
    while (level > 0) {
      bit = (bit << WORD_SHIFT) + highestBit(levels[--level][bit]);
    }
    return bit;
  }

  private static long upTo(int bit) {
    return -1L >>> (Long.SIZE - 1 - bit);
  }

  private static int highestBit(long word) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(word);
  }
}
