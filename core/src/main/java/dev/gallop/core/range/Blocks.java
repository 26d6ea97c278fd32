package dev.gallop.core.range;

import dev.gallop.core.memory.Reservation;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowBuffer;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a source into memory, in blocks as large as a reservation allows. */
final class Blocks {
  /** Keeps arrays of several entries a row, and the bytes of a column, well below Java's limit. */
  private static final int MAX_ROWS = 1 << 28;

  private static final long MAX_BYTES = 512 << 20;

  /** The most that is read before it is reserved, so a block of this size needs no memory. */
  private static final long STEP_BYTES = 256 << 10;

  private final RowSource source;
  private final List<Layout> layouts;
  private final Workspace workspace;
  private @Nullable Rows pending;
  private int pendingFrom;
  private boolean ended;

  Blocks(RowSource source, List<Layout> layouts, Workspace workspace) {
    this.source = source;
    this.layouts = layouts;
    this.workspace = workspace;
  }

  boolean hasNext() {
    if (!ended && (pending == null || pendingFrom == pending.size())) {
      workspace.checkCancelled();
      pending = source.next();
      pendingFrom = 0;
      ended = pending == null;
    }
    return !ended;
  }

  /**
   * The next block, which is empty only at the end.
   *
   * @param extraRowBytes what the caller will need for each row
   */
  Block next(Reservation reservation, long extraRowBytes, int maxRows) {
    RowBuffer buffer = new RowBuffer(layouts, Math.min(maxRows, MAX_ROWS), MAX_BYTES);
    long bytes = 0;
    int step = 1;
    while (!buffer.isFull() && hasNext()) {
      Rows rows = Objects.requireNonNull(pending);
      pendingFrom += buffer.append(rows, pendingFrom, Math.min(step, rows.size() - pendingFrom));
      bytes = Block.byteSize(buffer.vectors());
      // Vectors grow by doubling, and are then copied in another order.
      boolean fits = reservation.tryCover(3 * bytes + extraRowBytes * buffer.size());
      if (!fits && (buffer.size() >= workspace.batchSize() || bytes >= STEP_BYTES)) {
        break;
      }
      long rowBytes = Math.max(Long.BYTES, bytes / buffer.size());
      step = (int) Math.max(1, Math.min(workspace.batchSize(), STEP_BYTES / rowBytes));
    }
    return new Block(buffer.vectors(), buffer.size());
  }
}
