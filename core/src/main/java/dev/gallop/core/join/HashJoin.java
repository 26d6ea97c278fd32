package dev.gallop.core.join;

import dev.gallop.core.hash.KeyTable;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.sort.SortKey;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An equi-join that looks left rows up as they come, for a right side that is small and an output
 * that needs no order. The left side is never held, so that only its matching rows are copied.
 */
public final class HashJoin implements RowSource {
  /** A side's rows, which have their keys among their columns. */
  public record Probe(RowSource rows, SortKey key, int outputColumns) {}

  private final JoinKind kind;
  private final Probe left;
  private final HashedRows right;
  private final Workspace workspace;
  private final int pairsPerRow;
  private final Matches matches;
  private final JoinedRows output;
  private final MatchEmitter emitter;
  private final Vector[] scratch;
  private final BitSet rightMatched = new BitSet();
  private final IntVector unmatched = new IntVector();
  private KeyTable.@Nullable Lookup lookup;
  private @Nullable Rows batch;
  private boolean leftEnded;
  private int[] ids = new int[0];

  /**
   * The end of the batch's current slice, its next row, and how many pairs of that row are done.
   */
  private int sliceTo;

  private int leftRow;
  private int pairsDone;
  private int rightSettled;

  /** Takes a right side that has been built. */
  public HashJoin(
      JoinKind kind,
      Probe left,
      HashedRows right,
      @Nullable JoinCondition condition,
      Workspace workspace) {
    this.kind = kind;
    this.left = left;
    this.right = right;

    this.workspace = workspace;
    this.pairsPerRow = kind.emitsPairs() || condition != null ? Integer.MAX_VALUE : 1;
    this.matches = new Matches(workspace.stepRows());
    this.output = new JoinedRows(left.outputColumns);
    this.emitter = new MatchEmitter(kind, condition, matches, output);
    this.scratch = left.key.newVectors();
    this.lookup = right.newLookup();
    matches.single = true;
  }

  @Override
  public @Nullable Rows next() {
    while (true) {
      Rows rows = emitter.next();
      if (rows != null) {
        return rows;
      }
      workspace.checkCancelled();
      if (leftRow == sliceTo && !startSlice()) {
        return unmatchedRight();
      }
      if (right.starts.length == 0) {
        pairWithRows();
      } else {
        pairWithGroups();
      }
      emitter.startRight(right.columns(), rightMatched);
      if (leftRow == sliceTo) {
        emitter.finishLeft();
      }
    }
  }

  @Override
  public void close() {
    lookup = null;
    try (right) {
      left.rows.close();
    }
  }

  private boolean startSlice() {
    if (!leftEnded && (batch == null || sliceTo == batch.size())) {
      batch = right.size() == 0 && !kind.keepsUnmatchedLeft() ? null : left.rows.next();
      leftEnded = batch == null;
      sliceTo = 0;
      leftRow = 0;
      if (batch != null) {
        lookUp(batch);
      }
    }
    if (batch == null) {
      return false;
    }
    int from = sliceTo;
    sliceTo = Math.min(batch.size(), from + matches.capacity());
    emitter.startLeft(batch, from, sliceTo);
    return true;
  }

  private void lookUp(Rows rows) {
    Vector[] keys = left.key.read(rows, scratch);
    ids = Objects.requireNonNull(lookup).find(keys, rows.size());
    for (int part = 0; part < keys.length; part++) {
      if (keys[part].mayHaveNulls() && left.key.nulls().get(part) != right.key.nulls().get(part)) {
        for (int row = 0; row < rows.size(); row++) {
          ids[row] = keys[part].isNull(row) ? KeyTable.MISSING : ids[row];
        }
      }
    }
  }

  private void pairWithRows() {
    matches.setFound(leftRow, ids, leftRow, sliceTo - leftRow);
    leftRow = sliceTo;
  }

  private void pairWithGroups() {
    int[] starts = right.starts;
    int[] grouped = right.grouped;
    int[] lefts = matches.left;
    int[] rights = matches.rightFrom;
    int count = 0;
    int row = leftRow;
    int done = pairsDone;
    for (; row < sliceTo; row++, done = 0) {
      int group = ids[row] + 1;
      int from = starts[group] + done;
      int wanted = Math.min(starts[group + 1] - from, pairsPerRow);
      if (wanted <= HashedRows.SHORT_GROUP && count + HashedRows.SHORT_GROUP <= lefts.length) {
        // A loop of fixed length, since no processor could predict the real one.
        for (int i = 0; i < HashedRows.SHORT_GROUP; i++) {
          lefts[count + i] = row;
          rights[count + i] = grouped[from + i];
        }
        count += wanted;
      } else {
        int taken = Math.min(wanted, lefts.length - count);
        Arrays.fill(lefts, count, count + taken, row);
        System.arraycopy(grouped, from, rights, count, taken);
        count += taken;
        if (taken < wanted) {
          done += taken;
          break;
        }
      }
    }
    leftRow = row;
    pairsDone = done;
    matches.count = count;
  }

  private @Nullable Rows unmatchedRight() {
    unmatched.clear();
    for (;
        kind.keepsUnmatchedRight()
            && rightSettled < right.size()
            && unmatched.size() < matches.capacity();
        rightSettled++) {
      if (!rightMatched.get(rightSettled)) {
        unmatched.add(rightSettled);
      }
    }
    Selection rows = Selection.of(unmatched);
    return rows.count() == 0 ? null : output.set(JoinedRows.NULLS, rows, right.columns(), rows);
  }
}
