package dev.gallop.core.cursor;

import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The payload of one round of a merge. Each run is asked only for the rows that are wanted. */
final class MergedColumns implements Columns {
  private final Vector[] unmerged;
  private final List<Columns> sources = new ArrayList<>();

  /** For each row of the slices laid end to end: its run, and its row in that run's batch. */
  private final IntVector sourceOf = new IntVector();

  private final IntVector rowOf = new IntVector();
  private Selection order = Selection.range(0, 0);

  /** The last request, grouped by run. Callers ask for the same rows of every column. */
  private @Nullable Selection request;

  private final IntVector positions = new IntVector();
  private final IntVector groupEnds = new IntVector();
  private final IntVector groupedRows = new IntVector();
  private final IntVector places = new IntVector();

  MergedColumns(List<Layout> layouts) {
    this.unmerged = Layout.newVectors(layouts);
  }

  void reset(List<OpenRun> runs, Selection newOrder) {
    order = newOrder;
    request = null;
    sources.clear();
    sourceOf.clear();
    rowOf.clear();
    for (OpenRun run : runs) {
      int start = rowOf.size();
      int count = run.end - run.row;
      Arrays.fill(sourceOf.extend(count), start, start + count, sources.size());
      int[] rows = rowOf.extend(count);
      for (int i = 0; i < count; i++) {
        rows[start + i] = run.row + i;
      }
      sources.add(run.batch().columns());
    }
  }

  @Override
  public void gather(int column, Selection rows, Vector out) {
    if (rows != request) {
      group(rows);
    }
    Vector values = unmerged[column];
    values.clear();
    for (int source = 0, start = 0; source < sources.size(); source++) {
      int end = groupEnds.get(source);
      if (end > start) {
        Selection group = Selection.of(groupedRows.values(), start, end - start);
        sources.get(source).gather(column, group, values);
      }
      start = end;
    }
    out.append(values, Selection.of(places.values(), 0, rows.count()));
  }

  /** A counting sort by run. */
  private void group(Selection rows) {
    request = rows;
    int count = rows.count();
    Selection wanted = order.select(rows, positions);
    int[] runOf = sourceOf.values();
    int[] batchRows = rowOf.values();
    int[] next = groupEnds.resize(sources.size());
    Arrays.fill(next, 0, sources.size(), 0);
    for (int i = 0; i < count; i++) {
      next[runOf[wanted.get(i)]]++;
    }
    for (int source = 0, start = 0; source < sources.size(); source++) {
      int size = next[source];
      next[source] = start;
      start += size;
    }
    int[] grouped = groupedRows.resize(count);
    int[] placeOf = places.resize(count);
    for (int i = 0; i < count; i++) {
      int position = wanted.get(i);
      int place = next[runOf[position]]++;
      grouped[place] = batchRows[position];
      placeOf[i] = place;
    }
  }
}
