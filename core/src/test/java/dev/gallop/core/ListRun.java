package dev.gallop.core;

import dev.gallop.core.cursor.Batch;
import dev.gallop.core.cursor.Run;
import dev.gallop.core.key.Key;
import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run over sorted rows in memory. Its one column is each row's id. */
final class ListRun implements Run {
  static final List<Layout> LAYOUTS = List.of(Layout.INT);

  record Row(long key, int id) {}

  private final Keys keys;
  private final IntVector ids = new IntVector();
  boolean opened;

  ListRun(List<Row> rows, boolean wide) {
    keys = keys(rows.stream().mapToLong(Row::key).toArray(), wide);
    rows.forEach(row -> ids.add(row.id));
  }

  static Keys keys(long[] values, boolean wide) {
    LongVector column = new LongVector();
    for (long value : values) {
      column.add(value);
    }
    // A long with room for nulls does not fit the narrow form.
    KeyPart part = KeyPart.Kind.LONG.anyValue();
    Keys keys = new Keys();
    new KeyEncoder(List.of(wide ? part : part.withoutNulls()))
        .encode(new Vector[] {column}, List.of(KeyEncoder.NullAs.FIRST_NULL), keys);
    return keys;
  }

  @Override
  public @Nullable Batch next() {
    if (opened) {
      return null;
    }
    opened = true;
    boolean distinct = keys.order() == Keys.Order.STRICTLY_ASCENDING;
    return new Batch(keys, Columns.of(new Vector[] {ids}), 0, keys.size(), distinct);
  }

  @Override
  public Key lowerBound() {
    return keys.get(0);
  }

  @Override
  public Key upperBound() {
    return keys.get(keys.size() - 1);
  }

  @Override
  public long heldBytes() {
    return keys.byteSize();
  }

  @Override
  public long fullBytes() {
    return keys.byteSize() + ids.byteSize();
  }

  @Override
  public void close() {}
}
