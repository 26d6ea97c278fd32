package dev.gallop.core.key;

import dev.gallop.core.vector.IntVector;
import java.util.Arrays;

/**
 * A stable sort of (word, row) pairs. A range too large for the cache is first split by its top
 * bits. One that fits is sorted by just enough top bits to leave few ties, and the ties after that.
 */
final class WordSorter {
  private static final int INSERTION_LIMIT = 24;
  private static final int MAX_DIGIT_BITS = 11;

  /** Twice this many pairs fit the second-level cache. */
  private static final int CACHED_ROWS = 32 << 10;

  /** Writing to more places at once overruns the processor's table of pages. */
  private static final int MAX_SPLIT_BITS = 10;

  /** With this many bits more than tell the rows apart, about one row in 32 is left tied. */
  private static final int EXTRA_BITS = 5;

  /**
   * Words are {@code min} plus a number whose set bits lie from {@code lowBit} below {@code
   * topBit}.
   */
  private record Shape(long min, int lowBit, int topBit, int runs) {
    static Shape of(long[] words, int from, int to) {
      long min = Long.MAX_VALUE;
      long max = Long.MIN_VALUE;
      long varying = 0;
      int runs = 1;
      long previous = words[from];
      for (int i = from; i < to; i++) {
        long word = words[i];
        min = Math.min(min, word);
        max = Math.max(max, word);
        varying |= word ^ previous;
        runs -= Keys.lessThan(word, previous);
        previous = word;
      }
      return new Shape(
          min,
          Long.numberOfTrailingZeros(varying),
          Long.SIZE - Long.numberOfLeadingZeros(max - min),
          runs);
    }

    /** The top bits that a range of this size is sorted by. */
    int bits(int size) {
      return Math.min(topBit - lowBit, log2(size) + EXTRA_BITS);
    }

    int passes(int size) {
      int digitBits = Math.min(MAX_DIGIT_BITS, log2(size));
      return (bits(size) + digitBits - 1) / digitBits;
    }

    boolean prefersMerging(int size) {
      return log2(runs) <= passes(size);
    }

    int splitBits(int size) {
      return Math.min(topBit - lowBit, Math.min(MAX_SPLIT_BITS, log2(size / CACHED_ROWS) + 3));
    }
  }

  /** A range of pairs. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Pairs(long[] words, int[] rows, int from) {}

  /**
   * Setting the rows that are out of place aside pays if they are no more than one in this many.
   */
  private static final int ROWS_PER_STRAGGLER = 16;

  private final Stragglers stragglers = new Stragglers();
  private final int[] counts = new int[1 << MAX_DIGIT_BITS];
  private final IntVector runEnds = new IntVector();
  private Pairs spare = new Pairs(new long[0], new int[0], 0);

  /** Sorts the source's words and their positions into other arrays. */
  void sortInto(long[] source, int size, long[] words, int[] rows) {
    Shape shape = size > CACHED_ROWS ? Shape.of(source, 0, size) : null;
    if (shape == null
        || shape.runs == 1
        || shape.prefersMerging(size)
        || Stragglers.areFew(source, 0, size, size / ROWS_PER_STRAGGLER)) {
      System.arraycopy(source, 0, words, 0, size);
      for (int row = 0; row < size; row++) {
        rows[row] = row;
      }
      sort(words, rows, 0, size);
      return;
    }
    int bits = shape.splitBits(size);
    int shift = shape.topBit - bits;
    long min = shape.min;
    int[] next = new int[1 << bits];
    findStarts(source, 0, size, min, shift, next, next.length - 1, 0);
    for (int row = 0; row < size; row++) {
      long word = source[row];
      int at = next[(int) ((word - min) >>> shift)]++;
      words[at] = word;
      rows[at] = row;
    }
    sortParts(words, rows, 0, next);
  }

  void sort(long[] words, int[] rows, int from, int to) {
    int size = to - from;
    if (size <= INSERTION_LIMIT) {
      insertionSort(words, rows, from, to);
      return;
    }
    Shape shape = Shape.of(words, from, to);
    if (shape.runs == 1) {
      return;
    }
    if (spare.words.length < size) {
      int capacity = size + Math.min(size, CACHED_ROWS);
      spare = new Pairs(new long[capacity], new int[capacity], 0);
    }
    Pairs home = new Pairs(words, rows, from);
    if (shape.runs <= size / ROWS_PER_STRAGGLER
        && stragglers.sort(words, rows, from, to, size / ROWS_PER_STRAGGLER)) {
      return;
    }
    if (shape.prefersMerging(size)) {
      copy(mergeRuns(home, size), home, size);
    } else if (size > CACHED_ROWS) {
      int bits = shape.splitBits(size);
      int[] ends = new int[1 << bits];
      copy(home, spare, size);
      distribute(spare, home, size, shape.min, shape.topBit - bits, ends, ends.length - 1);
      sortParts(words, rows, from, ends);
    } else {
      radixSort(home, size, shape);
    }
  }

  private void sortParts(long[] words, int[] rows, int from, int[] ends) {
    int start = from;
    for (int end : ends) {
      sort(words, rows, start, end);
      start = end;
    }
  }

  private void radixSort(Pairs home, int size, Shape shape) {
    int passes = shape.passes(size);
    int digitBits = (shape.bits(size) + passes - 1) / passes;
    int firstBit = Math.max(shape.lowBit, shape.topBit - passes * digitBits);
    Pairs source = home;
    for (int pass = 0; pass < passes; pass++) {
      Pairs target = pass % 2 == 0 ? spare : home;
      distribute(
          source,
          target,
          size,
          shape.min,
          firstBit + pass * digitBits,
          counts,
          (1 << digitBits) - 1);
      source = target;
    }
    copy(source, home, size);
    if (firstBit > shape.lowBit) {
      sortTies(home.words, home.rows, home.from, home.from + size, shape.min, firstBit);
    }
  }

  /** Sorts each stretch of words that agree from {@code shift} up, if it is out of order. */
  private void sortTies(long[] words, int[] rows, int from, int to, long min, int shift) {
    for (int next = Keys.endOfRun(words, from, to); next < to; ) {
      long top = (words[next] - min) >>> shift;
      int start = next - 1;
      int end = next + 1;
      while (start > from && (words[start - 1] - min) >>> shift == top) {
        start--;
      }
      while (end < to && (words[end] - min) >>> shift == top) {
        end++;
      }
      sort(words, rows, start, end);
      next = Keys.endOfRun(words, end - 1, to);
    }
  }

  /** One pass of a counting sort. It leaves in {@code next} where each digit's pairs end. */
  private static void distribute(
      Pairs source, Pairs target, int size, long min, int shift, int[] next, int mask) {
    long[] words = source.words;
    int[] rows = source.rows;
    long[] targetWords = target.words;
    int[] targetRows = target.rows;
    int to = source.from + size;
    findStarts(words, source.from, to, min, shift, next, mask, target.from);
    for (int i = source.from; i < to; i++) {
      long word = words[i];
      int at = next[(int) ((word - min) >>> shift) & mask]++;
      targetWords[at] = word;
      targetRows[at] = rows[i];
    }
  }

  private static void findStarts(
      long[] words, int from, int to, long min, int shift, int[] starts, int mask, int first) {
    Arrays.fill(starts, 0, mask + 1, 0);
    for (int i = from; i < to; i++) {
      starts[(int) ((words[i] - min) >>> shift) & mask]++;
    }
    for (int digit = 0, next = first; digit <= mask; digit++) {
      int count = starts[digit];
      starts[digit] = next;
      next += count;
    }
  }

  /** Returns where the sorted pairs are. */
  private Pairs mergeRuns(Pairs home, int size) {
    runEnds.clear();
    for (int end = home.from; end < home.from + size; ) {
      end = Keys.endOfRun(home.words, end, home.from + size);
      runEnds.add(end - home.from);
    }
    int[] ends = runEnds.values();
    Pairs source = home;
    Pairs target = spare;
    for (int runs = runEnds.size(); runs > 1; runs = (runs + 1) / 2) {
      for (int run = 0, start = 0; run < runs; run += 2) {
        int end = ends[Math.min(run + 1, runs - 1)];
        merge(source, target, start, ends[run], end);
        ends[run / 2] = end;
        start = end;
      }
      Pairs merged = target;
      target = source;
      source = merged;
    }
    return source;
  }

  private static void merge(Pairs source, Pairs target, int start, int middle, int end) {
    long[] words = source.words;
    int[] rows = source.rows;
    long[] targetWords = target.words;
    int[] targetRows = target.rows;
    int left = source.from + start;
    int leftEnd = source.from + middle;
    int right = leftEnd;
    int rightEnd = source.from + end;
    int at = target.from + start;
    while (left < leftEnd && right < rightEnd) {
      int takeRight = words[right] < words[left] ? 1 : 0;
      int taken = left + ((right - left) & -takeRight);
      targetWords[at] = words[taken];
      targetRows[at++] = rows[taken];
      right += takeRight;
      left += 1 - takeRight;
    }
    int rest = left < leftEnd ? left : right;
    System.arraycopy(words, rest, targetWords, at, target.from + end - at);
    System.arraycopy(rows, rest, targetRows, at, target.from + end - at);
  }

  private static void insertionSort(long[] words, int[] rows, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int row = rows[i];
      int at = i;
      for (; at > from && words[at - 1] > word; at--) {
        words[at] = words[at - 1];
        rows[at] = rows[at - 1];
      }
      words[at] = word;
      rows[at] = row;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static void copy(Pairs source, Pairs target, int size) {
    if (source.words != target.words) {
      System.arraycopy(source.words, source.from, target.words, target.from, size);
      System.arraycopy(source.rows, source.from, target.rows, target.from, size);
    }
  }

  private static int log2(int value) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(value - 1);
  }
}
