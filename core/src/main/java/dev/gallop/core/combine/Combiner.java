package dev.gallop.core.combine;

import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out measures for the groups of some rows, whose columns are the keys followed by an input
 * for each measure. Its own columns are the keys followed by the results. Keys are equal if their
 * bits are.
 */
public final class Combiner implements RowSource {
  /** How much of a group one result covers. */
  public enum Scope {
    /**
     * At most its rows in one batch, so a real aggregate must merge the results. A batch that
     * cannot be shrunk, or has a sum that overflows, gives a result for each row.
     */
    BATCH,
    /** All of it. The rows of each group must be together. */
    GROUP
  }

  private final Supplier<@Nullable Rows> batches;
  private final Scope scope;
  private final List<Accumulator> measures;
  private final int keyCount;
  private final Grouping groups = new Grouping();
  private final Vector[] scratch;
  private final Vector[] output;

  /**
   * The key of a group that may go on in the next batch, or no row. Its results are at the front.
   */
  private final Vector[] openKey;

  /** Takes batches of at least one row, and then null. */
  public Combiner(
      Supplier<@Nullable Rows> batches,
      Scope scope,
      List<Accumulator> measures,
      List<Layout> output) {
    this.batches = batches;
    this.scope = scope;
    this.measures = measures;
    this.keyCount = output.size() - measures.size();
    this.output = Layout.newVectors(output);
    this.scratch = Layout.newVectors(output.subList(0, keyCount));
    this.openKey = Layout.newVectors(output.subList(0, keyCount));
    assert scope == Scope.BATCH || keyCount > 0;
  }

  /**
   * {@inheritDoc}
   *
   * @throws ArithmeticException if a whole group's exact sum overflows
   */
  @Override
  public @Nullable Rows next() {
    int count = 0;
    while (count == 0) {
      for (Vector column : output) {
        column.clear();
      }
      Rows batch = batches.get();
      if (batch != null) {
        count = scope == Scope.BATCH ? withinBatch(batch) : wholeGroups(batch);
      } else if (scope == Scope.GROUP && openKey[0].size() > 0) {
        writeOpenKey();
        count = writeResults(1);
      } else {
        return null;
      }
    }
    return Rows.of(Columns.of(output), count, column -> output[column]);
  }

  @Override
  public void close() {}

  private int withinBatch(Rows batch) {
    int rows = batch.size();
    Vector[] keys = keysOf(batch);
    boolean shrinks = groups.bySlots(keys, rows);
    if (shrinks) {
      add(batch, 0);
    }
    if (!shrinks || overflows(groups.count())) {
      groups.singly(rows);
      add(batch, 0);
    }
    writeKeys(keys, 0, groups.count(), output);
    return writeResults(groups.count());
  }

  private int wholeGroups(Rows batch) {
    Vector[] keys = keysOf(batch);
    int open = openKey[0].size();
    boolean continues =
        open > 0
            && IntStream.range(0, keyCount).allMatch(key -> openKey[key].isSame(0, keys[key], 0));
    groups.byRuns(keys, batch.size(), continues ? 0 : open);
    add(batch, open);
    int last = groups.count() - 1;
    if (last > 0) {
      writeOpenKey();
      writeKeys(keys, open, last, output);
      writeResults(last);
      measures.forEach(measure -> measure.moveToFront(last));
    }
    if (openKey[0].size() == 0) {
      writeKeys(keys, last, last + 1, openKey);
    }
    return last;
  }

  private Vector[] keysOf(Rows batch) {
    Vector[] keys = new Vector[keyCount];
    for (int key = 0; key < keyCount; key++) {
      keys[key] = batch.column(key, scratch[key]);
    }
    return keys;
  }

  private void add(Rows batch, int keptGroups) {
    for (int i = 0; i < measures.size(); i++) {
      measures.get(i).clear(keptGroups, groups.count());
      measures.get(i).add(batch, keyCount + i, groups);
    }
  }

  private boolean overflows(int count) {
    boolean any = false;
    for (Accumulator measure : measures) {
      any |= measure.overflows(count);
    }
    return any;
  }

  private void writeOpenKey() {
    for (int key = 0; key < keyCount; key++) {
      output[key].append(openKey[key], Selection.range(0, openKey[key].size()));
      openKey[key].clear();
    }
  }

  private void writeKeys(Vector[] keys, int from, int to, Vector[] out) {
    for (int key = 0; key < keyCount && from < to; key++) {
      out[key].append(keys[key], groups.firstRows(from, to));
    }
  }

  private int writeResults(int count) {
    if (overflows(count)) {
      throw new ArithmeticException("long overflow");
    }
    for (int i = 0; i < measures.size(); i++) {
      measures.get(i).write(count, output[keyCount + i]);
    }
    return count;
  }
}
