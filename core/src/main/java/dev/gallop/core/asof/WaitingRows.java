package dev.gallop.core.asof;

import static dev.gallop.core.join.JoinedRows.ABSENT;

import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.Selection;
import java.util.List;
import java.util.function.LongToIntFunction;

/** The left rows of a sweep whose group has had no right row since. Each group's form a chain. */
final class WaitingRows {
  /** The rows, with their times as keys. */
  final KeptRows rows;

  /** For each row, the kept right row behind it. */
  final IntVector behind = new IntVector();

  /** For each row, its group, or {@code ABSENT} once it has stopped waiting. */
  private final IntVector groupOf = new IntVector();

  private final IntVector links = new IntVector();
  private int[] heads = new int[0];
  private int count;

  /** Rows that have stopped waiting and are not yet output, each with the right row ahead. */
  private final IntVector released = new IntVector();

  private final IntVector releasedAhead = new IntVector();
  private int nextReleased;

  WaitingRows(List<Layout> layouts) {
    this.rows = new KeptRows(layouts);
  }

  int count() {
    return count;
  }

  long footprint() {
    return rows.footprint() + Integer.BYTES * (10L * rows.size() + heads.length);
  }

  /** Adds a row. The caller appends it to {@link #rows}. */
  void add(int group, int rowBehind) {
    heads = GroupReader.covering(heads, group + 1);
    links.add(heads[group]);
    heads[group] = groupOf.size();
    groupOf.add(group);
    behind.add(rowBehind);
    count++;
  }

  boolean hasRowsOf(int group) {
    return group < heads.length && heads[group] != ABSENT;
  }

  /** Ends the wait of those rows of a group for which there is a right row ahead. */
  void release(int group, LongToIntFunction aheadOfTime) {
    int[] next = links.values();
    int row = heads[group];
    heads[group] = ABSENT;
    while (row != ABSENT) {
      int following = next[row];
      int ahead = aheadOfTime.applyAsInt(rows.keys().words()[row]);
      if (ahead == ABSENT) {
        next[row] = heads[group];
        heads[group] = row;
      } else {
        endWait(row, ahead);
      }
      row = following;
    }
  }

  /** Ends every wait, because no right row is left. */
  void releaseAll() {
    Selection waiting = stillWaiting();
    for (int i = 0; i < waiting.count(); i++) {
      endWait(waiting.get(i), ABSENT);
    }
  }

  boolean hasReleased() {
    return released.size() > 0;
  }

  /** Hands the next released rows to a chooser. */
  void startStep(Chooser chooser) {
    int size = Math.min(chooser.ahead.length, released.size() - nextReleased);
    for (int slot = 0; slot < size; slot++) {
      chooser.behind[slot] = behind.get(released.get(nextReleased + slot));
      chooser.ahead[slot] = releasedAhead.get(nextReleased + slot);
    }
    chooser.start(rows, Selection.of(released.values(), nextReleased, size));
    nextReleased += size;
    if (nextReleased == released.size()) {
      nextReleased = 0;
      released.clear();
      releasedAhead.clear();
    }
  }

  /** Drops the rows that no longer wait. None of them is still to be output. */
  void compact() {
    Selection waiting = stillWaiting();
    int[] groups = groupOf.values().clone();
    int[] rowsBehind = behind.values().clone();
    groupOf.clear();
    behind.clear();
    links.clear();
    count = 0;
    for (int i = 0; i < waiting.count(); i++) {
      heads[groups[waiting.get(i)]] = ABSENT;
    }
    for (int i = 0; i < waiting.count(); i++) {
      add(groups[waiting.get(i)], rowsBehind[waiting.get(i)]);
    }
    rows.retain(waiting);
  }

  private void endWait(int row, int ahead) {
    groupOf.values()[row] = ABSENT;
    released.add(row);
    releasedAhead.add(ahead);
    count--;
  }

  private Selection stillWaiting() {
    return Selection.range(0, groupOf.size())
        .filter(row -> groupOf.get(row) != ABSENT, new IntVector());
  }
}
