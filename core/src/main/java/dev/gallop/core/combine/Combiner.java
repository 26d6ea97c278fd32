package dev.gallop.core.combine;

import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * Adds up the rows of one batch that have the same dictionary ids in their keys. It keeps nothing
 * between batches and never hashes a value, so a group may come out any number of times: a real
 * aggregate merges the results. A batch that it cannot shrink gives one result for each row.
 */
public final class Combiner {
  /** Combining pays only if a group has about this many rows. */
  private static final int MIN_ROWS_PER_SLOT = 2;

  private final List<Measure> measures;
  private final IntVector groupOfRow = new IntVector();
  private final IntVector groupOfSlot = new IntVector();
  private final IntVector firstRows = new IntVector();
  private final IntVector groupSizes = new IntVector();

  public Combiner(List<Measure> measures) {
    this.measures = measures;
  }

  /**
   * Replaces the content of {@code results}, which has a vector for each measure.
   *
   * @param inputs one for each measure
   * @return for each result, a row that has its keys; valid until the next call
   */
  public Selection combine(Vector[] keys, Vector[] inputs, LongVector[] results) {
    int rows = keys[0].size();
    int groups = group(keys, rows);
    if (groups > 0 && addUp(inputs, groups, results)) {
      return Selection.of(firstRows.values(), 0, groups);
    }
    for (int i = 0; i < results.length; i++) {
      results[i].clear();
      measures.get(i).ofEachRow(inputs[i], results[i]);
    }
    return Selection.range(0, rows);
  }

  /** Returns false on overflow, which the aggregate above has the rules for. */
  private boolean addUp(Vector[] inputs, int groups, LongVector[] results) {
    try {
      for (int i = 0; i < results.length; i++) {
        results[i].clear();
        measures
            .get(i)
            .ofEachGroup(inputs[i], groupOfRow.values(), groupSizes.values(), groups, results[i]);
      }
      return true;
    } catch (ArithmeticException overflow) {
      return false;
    }
  }

  /** Numbers the groups, and returns how many there are, or zero if there may be too many. */
  private int group(Vector[] keys, int rows) {
    int[] slots = groupOfRow.resize(rows);
    Arrays.fill(slots, 0, rows, 0);
    long slotCount = 1;
    for (Vector key : keys) {
      Vector dictionary = key.dictionary();
      if (dictionary == null) {
        return 0;
      }
      // One more than the entries, for null.
      int radix = dictionary.size() + 1;
      slotCount *= radix;
      if (slotCount * MIN_ROWS_PER_SLOT > rows) {
        return 0;
      }
      int[] ids = key.ids();
      boolean[] nulls = key.nulls();
      for (int row = 0; row < rows; row++) {
        slots[row] = slots[row] * radix + (nulls != null && nulls[row] ? radix - 1 : ids[row]);
      }
    }
    return numberSlots(slots, rows, (int) slotCount);
  }

  private int numberSlots(int[] slots, int rows, int slotCount) {
    int[] groupOf = groupOfSlot.resize(slotCount);
    int[] firsts = firstRows.resize(slotCount);
    int[] sizes = groupSizes.resize(slotCount);
    Arrays.fill(groupOf, 0, slotCount, -1);
    Arrays.fill(sizes, 0, slotCount, 0);
    int groups = 0;
    for (int row = 0; row < rows; row++) {
      int slot = slots[row];
      if (groupOf[slot] < 0) {
        firsts[groups] = row;
        groupOf[slot] = groups++;
      }
      slots[row] = groupOf[slot];
      sizes[groupOf[slot]]++;
    }
    return groups;
  }
}
