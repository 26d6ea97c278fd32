package dev.gallop.core.join;

import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Selection;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns a kernel's matches into output rows: the join type and the extra condition live here. A
 * slice of left rows meets one or more blocks of right rows, and its unmatched rows take their
 * places among the pairs of the last block, so the output keeps the left side's key order.
 */
public final class MatchEmitter {
  /** Most keys with duplicates have no more rows than this. */
  private static final int SHORT_RUN = 4;

  private final JoinKind kind;
  private final @Nullable JoinCondition condition;
  private final Matches matches;
  private final JoinedRows output;
  private final int[] leftRows;
  private final int[] rightRows;

  private Columns left = JoinedRows.NULLS;
  private int leftFrom;
  private int leftTo;
  private final boolean[] leftMatched;

  private Columns right = JoinedRows.NULLS;
  private BitSet rightMatched = new BitSet();

  /** Per match: what to add to a right row to get its position in the bound condition. */
  private final int[] conditionShifts;

  private final IntVector conditionRows = new IntVector();

  private int nextMatch;
  private int pairsDone;

  /** The left rows before this one have been emitted, if they are to be. */
  private int settled;

  public MatchEmitter(
      JoinKind kind, @Nullable JoinCondition condition, Matches matches, JoinedRows output) {
    this.kind = kind;
    this.condition = condition;
    this.matches = matches;
    this.output = output;
    this.leftRows = new int[matches.capacity()];
    this.rightRows = new int[matches.capacity()];
    this.leftMatched = new boolean[matches.capacity()];
    this.conditionShifts = new int[matches.capacity()];
  }

  /** Starts a slice of left rows, no longer than the capacity of the matches. */
  public void startLeft(Columns columns, int from, int to) {
    left = columns;
    leftFrom = from;
    leftTo = to;
    settled = to;
    Arrays.fill(leftMatched, 0, to - from, false);
  }

  /** Starts on the current matches. For a full join, matched right rows are set in the marks. */
  public void startRight(Columns columns, BitSet marks) {
    right = columns;
    rightMatched = marks;
    nextMatch = 0;
    pairsDone = 0;
    if (condition != null && matches.count > 0) {
      condition.bind(left, Selection.of(matches.left, 0, matches.count), right, coveredRows());
    }
    if (!kind.emitsPairs()) {
      markFirstMatches();
    }
  }

  /** Says that the current block is the last one for the left slice. */
  public void finishLeft() {
    if (kind != JoinKind.INNER) {
      settled = leftFrom;
    }
  }

  /** Whether a row of the left slice has had a match. An inner join does not keep track. */
  public boolean isMatched(int leftRow) {
    return leftMatched[leftRow - leftFrom];
  }

  /** Says that a row of the left slice had a match elsewhere. */
  public void setMatched(int leftRow) {
    leftMatched[leftRow - leftFrom] = true;
  }

  /** Whether more right rows can change nothing for the left slice. */
  public boolean isDecided() {
    if (kind.emitsPairs()) {
      return false;
    }
    for (int i = 0; i < leftTo - leftFrom; i++) {
      if (!leftMatched[i]) {
        return false;
      }
    }
    return true;
  }

  /** The next output rows, or null when the current block has no more. */
  public @Nullable JoinedRows next() {
    if (nextMatch >= matches.count && settled >= leftTo) {
      return null;
    }
    if (!kind.emitsPairs()) {
      return emitLeftRows();
    }
    return kind == JoinKind.INNER && condition == null ? emitAllPairs() : emitPairs();
  }

  /** The right rows of all matches: one for each pair, or each once where the ranges ascend. */
  private Selection coveredRows() {
    if (matches.single) {
      for (int match = 0; match < matches.count; match++) {
        conditionShifts[match] = match - matches.rightFrom[match];
      }
      return Selection.of(matches.rightFrom, 0, matches.count);
    }
    conditionRows.clear();
    int covered = 0;
    for (int match = 0; match < matches.count; match++) {
      int end = matches.end(match);
      for (int row = Math.max(covered, matches.rightFrom[match]); row < end; row++) {
        conditionRows.add(row);
      }
      covered = end;
      conditionShifts[match] = conditionRows.size() - end;
    }
    return Selection.of(conditionRows.values(), 0, conditionRows.size());
  }

  private boolean accepts(int match, int rightRow) {
    return condition == null || condition.test(match, rightRow + conditionShifts[match]);
  }

  private void markFirstMatches() {
    for (; nextMatch < matches.count; nextMatch++) {
      int slot = matches.left[nextMatch] - leftFrom;
      int end = matches.end(nextMatch);
      for (int row = matches.rightFrom[nextMatch]; row < end && !leftMatched[slot]; row++) {
        leftMatched[slot] = accepts(nextMatch, row);
      }
    }
  }

  private @Nullable JoinedRows emitLeftRows() {
    int count = 0;
    boolean keepsMatched = kind != JoinKind.ANTI;
    boolean keepsUnmatched = kind != JoinKind.SEMI;
    for (; settled < leftTo; settled++) {
      boolean matched = leftMatched[settled - leftFrom];
      leftRows[count] = settled;
      rightRows[count] = matched ? 0 : JoinedRows.ABSENT;
      count += (matched ? keepsMatched : keepsUnmatched) ? 1 : 0;
    }
    return emit(count, JoinedRows.PRESENCE);
  }

  private @Nullable JoinedRows emitAllPairs() {
    int matchCount = matches.count;
    if (matches.single) {
      nextMatch = matchCount;
      return output.set(
          left,
          Selection.of(matches.left, 0, matchCount),
          right,
          Selection.of(matches.rightFrom, 0, matchCount));
    }
    int count = 0;
    int match = nextMatch;
    int done = pairsDone;
    for (; match < matchCount; match++) {
      int leftRow = matches.left[match];
      int from = matches.rightFrom[match] + done;
      int wanted = matches.rightTo[match] - from;
      int taken = Math.min(wanted, leftRows.length - count);
      if (wanted <= SHORT_RUN && count <= leftRows.length - SHORT_RUN) {
        // A loop of fixed length writes some pairs too many, but its end is never mispredicted.
        for (int i = 0; i < SHORT_RUN; i++) {
          leftRows[count + i] = leftRow;
          rightRows[count + i] = from + i;
        }
      } else {
        for (int i = 0; i < taken; i++) {
          leftRows[count + i] = leftRow;
          rightRows[count + i] = from + i;
        }
      }
      count += taken;
      if (taken < wanted) {
        done += taken;
        break;
      }
      done = 0;
    }
    nextMatch = match;
    pairsDone = done;
    return emit(count, right);
  }

  private @Nullable JoinedRows emitPairs() {
    int capacity = leftRows.length;
    int count = 0;
    boolean gaps = false;
    while (count < capacity) {
      int leftRow = nextMatch < matches.count ? matches.left[nextMatch] : leftTo;
      if (settled < leftRow) {
        if (!leftMatched[settled - leftFrom]) {
          leftRows[count] = settled;
          rightRows[count++] = JoinedRows.ABSENT;
          gaps = true;
        }
        settled++;
        continue;
      }
      if (nextMatch >= matches.count) {
        break;
      }
      int from = matches.rightFrom[nextMatch];
      int end = matches.end(nextMatch);
      int row = from + pairsDone;
      for (; row < end && count < capacity; row++) {
        if (accepts(nextMatch, row)) {
          leftRows[count] = leftRow;
          rightRows[count++] = row;
          leftMatched[leftRow - leftFrom] = true;
          if (kind == JoinKind.FULL) {
            rightMatched.set(row);
          }
        }
      }
      pairsDone = row == end ? 0 : row - from;
      nextMatch += row == end ? 1 : 0;
    }
    JoinedRows rows = emit(count, right);
    return rows != null && gaps ? rows.withGaps() : rows;
  }

  private @Nullable JoinedRows emit(int count, Columns rightColumns) {
    if (count == 0) {
      return null;
    }
    return output.set(
        left, Selection.of(leftRows, 0, count), rightColumns, Selection.of(rightRows, 0, count));
  }
}
