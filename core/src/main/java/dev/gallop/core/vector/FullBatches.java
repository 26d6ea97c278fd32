package dev.gallop.core.vector;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers a source's rows into batches that are full, by rows or by bytes. */
public final class FullBatches {
  private static final long MAX_BATCH_BYTES = 4 << 20;

  private final RowSource source;
  private final RowBuffer buffer;
  private final int batchSize;
  private @Nullable Rows pending;
  private int pendingFrom;
  private boolean ended;

  /** Rows that were a batch already, and so were not copied. */
  private @Nullable Rows borrowed;

  /** The source is closed at its end. */
  public FullBatches(RowSource source, List<Layout> layouts, int batchSize) {
    this.source = source;
    this.batchSize = batchSize;
    this.buffer = new RowBuffer(layouts, batchSize, MAX_BATCH_BYTES);
  }

  /** Moves on to the next batch, and returns whether there is one. */
  public boolean advance() {
    buffer.clear();
    borrowed = null;
    while (!ended && !buffer.isFull()) {
      if (pending != null && pendingFrom < pending.size()) {
        pendingFrom += buffer.append(pending, pendingFrom, pending.size() - pendingFrom);
      } else {
        pending = source.next();
        pendingFrom = 0;
        ended = pending == null;
        if (pending != null && buffer.size() == 0 && isBatch(pending)) {
          borrowed = pending;
          pending = null;
          return true;
        }
      }
    }
    if (ended) {
      // The operators above may still need the memory, and so may other partitions of this task.
      source.close();
    }
    return buffer.size() > 0;
  }

  public int size() {
    return borrowed != null ? borrowed.size() : buffer.size();
  }

  public Vector column(int column) {
    return borrowed != null
        ? Objects.requireNonNull(borrowed.whole(column))
        : buffer.vectors()[column];
  }

  private boolean isBatch(Rows rows) {
    boolean fits = rows.size() <= batchSize && 2L * rows.size() > batchSize;
    for (int column = 0; fits && column < buffer.vectors().length; column++) {
      fits = rows.whole(column) != null;
    }
    return fits;
  }
}
