package dev.gallop.core.join;

import dev.gallop.core.hash.KeyTable;
import dev.gallop.core.memory.Reservation;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.sort.SortKey;
import dev.gallop.core.store.ColumnBuffer;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a join's right side, in memory and grouped by key, if they are few enough for that.
 */
public final class HashedRows implements AutoCloseable {
  /** Past this, the table outgrows the processor's caches, and a radix sort does better. */
  public static final int MAX_ROWS = 1_500_000;

  /** This many rows can be read from where any group starts. */
  static final int SHORT_GROUP = 4;

  /** A merge stops a semi join early on a key with more rows, and pairs them in bulk. */
  private static final int MAX_GROUP_ROWS = 256;

  /** Slots and a value, in a table that has just doubled, and ids and row numbers. */
  private static final int TABLE_BYTES_PER_ROW = 64;

  final SortKey key;
  private @Nullable RowSource source;
  private final Reservation reservation;
  private ColumnBuffer buffer;
  private @Nullable KeyTable table;

  /**
   * Where the rows of each id, from -1 on, start in {@link #grouped}. Empty if ids are row numbers.
   */
  int[] starts = new int[0];

  int[] grouped = new int[0];

  public HashedRows(RowSource source, List<Layout> layouts, SortKey key, Workspace workspace) {
    this.key = key;
    this.source = source;
    this.reservation = new Reservation(workspace);
    this.buffer = new ColumnBuffer(layouts);
  }

  /**
   * Reads and hashes the source.
   *
   * @param expectedRows a guess, or zero
   * @return false if it does not fit, or has a hot key. {@link #giveBack} then has all its rows
   */
  public boolean build(int expectedRows) {
    RowSource input = Objects.requireNonNull(source);
    for (Rows rows = input.next(); rows != null; rows = input.next()) {
      boolean isFirst = buffer.size() == 0;
      buffer.append(rows, Selection.range(0, rows.size()));
      if (isFirst) {
        makeRoom(expectedRows > 0 ? expectedRows : input.expectedRows());
      }
      if (!reserve(buffer.size(), buffer.heldBytes())) {
        return false;
      }
    }
    KeyTable ids = new KeyTable(key.kinds());
    ids.expect(buffer.size());
    int[] idOfRow = ids.newLookup().addLasting(key.pick(buffer.columns()), buffer.size());
    if (ids.size() < buffer.size() && !group(idOfRow, ids.size())) {
      return false;
    }
    table = ids;
    return true;
  }

  /** The rows that were read, and then the rest. Closing the result closes the source. */
  public RowSource giveBack(int step) {
    return new RowSource() {
      private int position;

      @Override
      public @Nullable Rows next() {
        int count = Math.min(step, buffer.size() - position);
        if (count <= 0) {
          release();
          return source == null ? null : source.next();
        }
        position += count;
        return Rows.of(columns(), Selection.range(position - count, count));
      }

      @Override
      public void close() {
        HashedRows.this.close();
      }
    };
  }

  @Override
  public void close() {
    try (RowSource closing = source) {
      source = null;
      release();
    }
  }

  KeyTable.Lookup newLookup() {
    return Objects.requireNonNull(table).newLookup();
  }

  Columns columns() {
    return Columns.of(buffer.columns());
  }

  int size() {
    return buffer.size();
  }

  /** Spares the buffer growing step by step, going by the rows that it has. */
  private void makeRoom(long rows) {
    if (rows <= MAX_ROWS
        && reserve(rows, Vector.byteSizeOf(buffer.columns()) * rows / buffer.size())) {
      buffer.expect((int) rows);
    }
  }

  private boolean reserve(long rows, long rowBytes) {
    // A buffer that doubles holds its old arrays too, for a moment.
    long bytes = 3 * rowBytes + TABLE_BYTES_PER_ROW * rows;
    return rows <= MAX_ROWS && bytes <= Integer.MAX_VALUE && reservation.tryGrow(bytes);
  }

  private void release() {
    buffer = new ColumnBuffer(List.of());
    table = null;
    starts = new int[0];
    grouped = starts;
    reservation.close();
  }

  /** A counting sort by id. */
  private boolean group(int[] idOfRow, int ids) {
    int[] next = new int[ids + 2];
    for (int row = 0; row < size(); row++) {
      if (++next[idOfRow[row] + 1] > MAX_GROUP_ROWS) {
        return false;
      }
    }
    for (int id = 1; id < next.length; id++) {
      next[id] += next[id - 1];
    }
    grouped = new int[size() + SHORT_GROUP];
    for (int row = size() - 1; row >= 0; row--) {
      grouped[--next[idOfRow[row] + 1]] = row;
    }
    starts = next;
    return true;
  }
}
