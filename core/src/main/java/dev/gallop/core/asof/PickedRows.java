package dev.gallop.core.asof;

import static dev.gallop.core.join.JoinedRows.ABSENT;

import dev.gallop.core.join.JoinedRows;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.core.vector.VectorPool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The right row picked for each of some slots: a row of a batch, a kept row, or nulls. */
final class PickedRows implements Columns {
  private final KeptRows kept;
  private final List<Layout> layouts;
  private final VectorPool pool = new VectorPool();
  private int[] picks = new int[0];
  private Columns batch = JoinedRows.NULLS;

  /** The last request, divided by source. Callers ask for the same slots of every column. */
  private @Nullable Selection request;

  private Selection batchRows = Selection.range(0, 0);
  private Selection keptRows = batchRows;
  private final IntVector batchBuffer = new IntVector();
  private final IntVector keptBuffer = new IntVector();
  private final IntVector places = new IntVector();

  PickedRows(KeptRows kept, List<Layout> layouts) {
    this.kept = kept;
    this.layouts = layouts;
  }

  PickedRows of(int[] newPicks, Columns newBatch) {
    picks = newPicks;
    batch = newBatch;
    request = null;
    return this;
  }

  @Override
  public void gather(int column, Selection slots, Vector out) {
    if (slots != request) {
      divide(slots);
    }
    int count = slots.count();
    if (batchRows.count() == count) {
      batch.gather(column, batchRows, out);
      return;
    }
    Vector parts = pool.take(layouts.get(column));
    if (batchRows.count() > 0) {
      batch.gather(column, batchRows, parts);
    }
    if (keptRows.count() > 0) {
      kept.gather(column, keptRows, parts);
    }
    if (parts.size() < count) {
      parts.appendNulls(1);
    }
    out.append(parts, Selection.of(places.values(), 0, count));
    pool.give(parts);
  }

  private void divide(Selection slots) {
    request = slots;
    int count = slots.count();
    int[] fromBatch = batchBuffer.resize(count);
    int[] fromKept = keptBuffer.resize(count);
    int[] placeOf = places.resize(count);
    int batchCount = 0;
    int keptCount = 0;
    for (int i = 0; i < count; i++) {
      int pick = picks[slots.get(i)];
      if (pick == ABSENT) {
        placeOf[i] = ABSENT;
      } else if (pick < KeptRows.FIRST) {
        placeOf[i] = batchCount;
        fromBatch[batchCount++] = pick;
      } else {
        placeOf[i] = KeptRows.FIRST + keptCount;
        fromKept[keptCount++] = pick - KeptRows.FIRST;
      }
    }
    for (int i = 0; i < count && batchCount < count; i++) {
      if (placeOf[i] == ABSENT) {
        placeOf[i] = batchCount + keptCount;
      } else if (placeOf[i] >= KeptRows.FIRST) {
        placeOf[i] += batchCount - KeptRows.FIRST;
      }
    }
    batchRows = Selection.of(fromBatch, 0, batchCount);
    keptRows = Selection.of(fromKept, 0, keptCount);
  }
}
