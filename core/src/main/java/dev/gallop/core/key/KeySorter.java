package dev.gallop.core.key;

import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import java.util.Arrays;

/**
 * The one sort: stable, over (word, row number) pairs. It merges runs that are already in order
 * where that takes fewer passes than a radix sort. Wide keys are sorted a word at a time, from the
 * first byte in which they differ.
 */
public final class KeySorter {
  private final WordSorter sorter = new WordSorter();
  private final LongVector scratch = new LongVector();
  private int[] rows = new int[0];
  private int[] ties = new int[48];

  /**
   * Replaces {@code sorted} by the keys in order.
   *
   * @return the row that each sorted key came from, valid until the next call
   */
  public Selection sort(Keys keys, Keys sorted) {
    sorted.clear();
    if (!keys.isWide()) {
      return sort(keys.words(), keys.size(), sorted.words);
    }
    Selection order = order(keys);
    sorted.append(keys, order);
    return order;
  }

  /** Sorts plain numbers, as {@link #sort(Keys, Keys)} sorts keys. */
  public Selection sort(long[] words, int size, LongVector sorted) {
    sorted.clear();
    rows = rows.length < size ? new int[size] : rows;
    sorter.sortInto(words, size, sorted.extend(size), rows);
    return Selection.of(rows, 0, size);
  }

  /** The rows in the order of their keys, valid until the next call. */
  public Selection order(Keys keys) {
    int size = keys.size();
    if (!keys.isWide()) {
      return sort(keys.words(), size, scratch);
    }
    rows = rows.length < size ? new int[size] : rows;
    for (int row = 0; row < size; row++) {
      rows[row] = row;
    }
    scratch.clear();
    long[] words = scratch.extend(size);
    // A stack of its own, because long equal keys would overflow the thread's.
    for (int depth = push(0, 0, size, commonPrefix(keys)); depth > 0; ) {
      int offset = ties[--depth];
      int to = ties[--depth];
      int from = ties[--depth];
      for (int i = from; i < to; i++) {
        words[i] = keys.word(rows[i], offset);
      }
      sorter.sort(words, rows, from, to);
      for (int start = from, end; start < to; start = end) {
        for (end = start + 1; end < to && words[end] == words[start]; ) {
          end++;
        }
        if (end - start > 1 && !Keys.isLastWord(words[start])) {
          depth = push(depth, start, end, offset + Keys.WORD_BYTES);
        }
      }
    }
    return Selection.of(rows, 0, size);
  }

  /** The bytes that all keys start with, or none if their first words already tell them apart. */
  private static int commonPrefix(Keys keys) {
    Key first = keys.get(0);
    int prefix = Integer.MAX_VALUE;
    for (int row = keys.size() - 1; row >= 0 && prefix > 0; row--) {
      prefix = Math.min(prefix, keys.commonPrefix(row, first));
    }
    return prefix;
  }

  private int push(int depth, int from, int to, int offset) {
    if (depth == ties.length) {
      ties = Arrays.copyOf(ties, 2 * depth);
    }
    ties[depth] = from;
    ties[depth + 1] = to;
    ties[depth + 2] = offset;
    return depth + 3;
  }
}
