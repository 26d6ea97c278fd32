package dev.gallop.core.store;

import dev.gallop.core.hash.KeyTable;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects rows from many batches into one vector a column. Strings that come with dictionaries
 * stay ids, into one dictionary for all, for as long as that stays small or its entries repeat.
 */
public final class ColumnBuffer {
  private static final int MAX_ENTRIES = 1 << 16;

  private final Vector[] columns;
  private final Vector[] incoming;
  private final @Nullable KeyTable[] tables;
  private final KeyTable.@Nullable Lookup[] lookups;
  private int size;

  public ColumnBuffer(List<Layout> layouts) {
    this.columns = Layout.newVectors(layouts);
    this.incoming = Layout.newVectors(layouts);
    this.tables = new KeyTable[columns.length];
    this.lookups = new KeyTable.Lookup[columns.length];
  }

  public int size() {
    return size;
  }

  /** A dictionary grows as rows are added, so read these only once all have been. */
  public Vector[] columns() {
    return columns;
  }

  /** The bytes of the rows, and of their dictionaries. */
  public long byteSize() {
    return Arrays.stream(columns)
        .mapToLong(column ->
            column.byteSize()
                + (column.dictionary() instanceof BytesVector entries ? entries.byteSize() : 0))
        .sum();
  }

  /** The memory that the vectors hold, room to grow included. */
  public long heldBytes() {
    long bytes = 0;
    for (int column = 0; column < columns.length; column++) {
      KeyTable table = tables[column];
      bytes += columns[column].heldBytes() + (table == null ? 0 : table.byteSize());
    }
    return bytes;
  }

  /** Makes room for some rows at once, so that the vectors need not grow step by step. */
  public void expect(int rows) {
    for (Vector column : columns) {
      column.ensureCapacity(rows);
    }
  }

  public void append(Columns source, Selection rows) {
    for (int column = 0; column < columns.length; column++) {
      if (columns[column] instanceof BytesVector strings && (size == 0 || tables[column] != null)) {
        incoming[column].clear();
        source.gather(column, rows, incoming[column]);
        appendStrings(column, incoming[column], strings);
      } else {
        source.gather(column, rows, columns[column]);
      }
    }
    size += rows.count();
  }

  public void clear() {
    Arrays.stream(columns).forEach(Vector::clear);
    Arrays.fill(tables, null);
    Arrays.fill(lookups, null);
    size = 0;
  }

  private void appendStrings(int column, Vector source, BytesVector out) {
    if (size == 0 && source.dictionary() != null) {
      KeyTable created = new KeyTable(List.of(KeyPart.Kind.BYTES));
      tables[column] = created;
      lookups[column] = created.newLookup();
    }
    KeyTable table = tables[column];
    KeyTable.Lookup lookup = lookups[column];
    if (table == null
        || lookup == null
        || (table.size() > MAX_ENTRIES && size < 2 * table.size())) {
      tables[column] = null;
      lookups[column] = null;
      out.flatten();
      source.flatten();
      out.append(source, Selection.range(0, source.size()));
      return;
    }
    int[] ids = lookup.add(new Vector[] {source}, source.size());
    System.arraycopy(ids, 0, out.extendIds(table.strings(), source.size()), size, source.size());
    out.copyNulls(source, Selection.range(0, source.size()), size);
  }
}
