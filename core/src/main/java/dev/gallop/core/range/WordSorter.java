package dev.gallop.core.range;

import dev.gallop.core.key.KeySorter;
import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;

/** A stable sort of plain {@code long}s. */
final class WordSorter {
  private final KeySorter sorter = new KeySorter();
  private final Keys unsorted = new Keys();
  private final Keys sorted = new Keys();

  /** Where each of the sorted values came from, valid until the next call. */
  Selection sort(long[] values, int count) {
    unsorted.clear();
    LongVector words = (LongVector) unsorted.vectors()[0];
    System.arraycopy(values, 0, words.extend(count), 0, count);
    return sorter.sort(unsorted, sorted);
  }

  /** The values of the last sort, in order. */
  long[] sorted() {
    return sorted.words();
  }
}
