package dev.gallop.core.key;

import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Selection;
import java.util.Arrays;

/**
 * The one sort: stable, over (word, row number) pairs. It merges runs that are already in order
 * where that takes fewer passes than a radix sort. Wide keys are sorted a word at a time.
 */
public final class KeySorter {
  private static final int INSERTION_LIMIT = 24;
  private static final int MAX_DIGIT_BITS = 11;

  private long[] words = new long[0];
  private long[] spareWords = new long[0];
  private int[] rows = new int[0];
  private int[] spareRows = new int[0];
  private final int[] counts = new int[1 << MAX_DIGIT_BITS];
  private final IntVector runEnds = new IntVector();
  private int[] ties = new int[48];

  /**
   * Replaces {@code sorted} by the keys in order.
   *
   * @return the row that each sorted key came from, valid until the next call
   */
  public Selection sort(Keys keys, Keys sorted) {
    int size = keys.size();
    if (words.length < size) {
      words = new long[size];
      spareWords = new long[size];
      rows = new int[size];
      spareRows = new int[size];
    }
    System.arraycopy(keys.words(), 0, words, 0, size);
    for (int row = 0; row < size; row++) {
      rows[row] = row;
    }
    sortWords(0, size);
    Selection order = Selection.of(rows, 0, size);
    sorted.clear();
    System.arraycopy(words, 0, sorted.words.extend(size), 0, size);
    if (keys.isWide()) {
      breakTies(keys);
      sorted.bytes.append(keys.bytes, order);
    }
    return order;
  }

  /** Uses a stack of its own, because long equal keys would overflow the thread's. */
  private void breakTies(Keys keys) {
    int depth = pushTies(0, keys.size(), 0, 0);
    while (depth > 0) {
      int offset = ties[--depth];
      int to = ties[--depth];
      int from = ties[--depth];
      for (int i = from; i < to; i++) {
        words[i] = keys.word(rows[i], offset);
      }
      sortWords(from, to);
      depth = pushTies(from, to, offset, depth);
    }
  }

  private int pushTies(int from, int to, int offset, int depth) {
    for (int start = from, end; start < to; start = end) {
      end = start + 1;
      while (end < to && words[end] == words[start]) {
        end++;
      }
      if (end - start > 1 && !Keys.isLastWord(words[start])) {
        if (depth == ties.length) {
          ties = Arrays.copyOf(ties, 2 * depth);
        }
        ties[depth++] = start;
        ties[depth++] = end;
        ties[depth++] = offset + Keys.WORD_BYTES;
      }
    }
    return depth;
  }

  private void sortWords(int from, int to) {
    if (to - from <= INSERTION_LIMIT) {
      insertionSort(from, to);
      return;
    }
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
      runs += word < previous ? 1 : 0;
      previous = word;
    }
    if (runs == 1) {
      return;
    }
    int lowBit = Long.numberOfTrailingZeros(varying);
    int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min) - lowBit;
    int digitLimit = Math.min(MAX_DIGIT_BITS, log2(to - from));
    int radixPasses = (bits + digitLimit - 1) / digitLimit;
    if (log2(runs) <= radixPasses) {
      mergeRuns(from, to);
    } else {
      radixSort(from, to, min, lowBit, radixPasses, (bits + radixPasses - 1) / radixPasses);
    }
  }

  private static int log2(int value) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(value - 1);
  }

  private void insertionSort(int from, int to) {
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

  private void radixSort(int from, int to, long min, int lowBit, int passes, int digitBits) {
    int mask = (1 << digitBits) - 1;
    for (int pass = 0; pass < passes; pass++) {
      int shift = lowBit + pass * digitBits;
      Arrays.fill(counts, 0, mask + 1, 0);
      for (int i = from; i < to; i++) {
        counts[(int) ((words[i] - min) >>> shift) & mask]++;
      }
      for (int digit = 0, next = from; digit <= mask; digit++) {
        int count = counts[digit];
        counts[digit] = next;
        next += count;
      }
      for (int i = from; i < to; i++) {
        int at = counts[(int) ((words[i] - min) >>> shift) & mask]++;
        spareWords[at] = words[i];
        spareRows[at] = rows[i];
      }
      swapBuffers();
    }
    restoreBuffers(from, to, passes);
  }

  private void mergeRuns(int from, int to) {
    runEnds.clear();
    for (int end = from; end < to; ) {
      end = Keys.endOfRun(words, end, to);
      runEnds.add(end);
    }
    int[] ends = runEnds.values();
    int passes = 0;
    for (int runs = runEnds.size(); runs > 1; runs = (runs + 1) / 2, passes++) {
      for (int run = 0, start = from; run < runs; run += 2) {
        int end = ends[Math.min(run + 1, runs - 1)];
        merge(start, ends[run], end);
        ends[run / 2] = end;
        start = end;
      }
      swapBuffers();
    }
    restoreBuffers(from, to, passes);
  }

  private void merge(int from, int middle, int to) {
    int left = from;
    int right = middle;
    int at = from;
    while (left < middle && right < to) {
      int takeRight = words[right] < words[left] ? 1 : 0;
      int source = left + ((right - left) & -takeRight);
      spareWords[at] = words[source];
      spareRows[at++] = rows[source];
      right += takeRight;
      left += 1 - takeRight;
    }
    int rest = left < middle ? left : right;
    System.arraycopy(words, rest, spareWords, at, to - at);
    System.arraycopy(rows, rest, spareRows, at, to - at);
  }

  private void swapBuffers() {
    long[] otherWords = words;
    words = spareWords;
    spareWords = otherWords;
    int[] otherRows = rows;
    rows = spareRows;
    spareRows = otherRows;
  }

  /** Brings a sorted range back to the buffers that hold the rows around it. */
  private void restoreBuffers(int from, int to, int passes) {
    if (passes % 2 == 1) {
      swapBuffers();
      System.arraycopy(spareWords, from, words, from, to - from);
      System.arraycopy(spareRows, from, rows, from, to - from);
    }
  }
}
