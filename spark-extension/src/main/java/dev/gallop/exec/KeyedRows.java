package dev.gallop.exec;

import dev.gallop.core.sort.SortKey;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Adds a column for each computed key, and drops the rows that a null key rules out. */
final class KeyedRows implements RowSource {
  private final RowSource source;
  private final InputOrder order;

  private final KeyColumns keys;
  private Vector[] values;
  private final List<Integer> keyColumns = new ArrayList<>();
  private final List<Layout> layouts;
  private final IntVector kept = new IntVector();

  /** Takes keys that are bound to columns of the given types. */
  KeyedRows(RowSource source, InputOrder order, List<DataType> types) {
    this.source = source;
    this.order = order;

    this.keys = new KeyColumns(order.keys(), types);
    this.values = Layout.newVectors(ValueType.layouts(Expressions.types(order.keys())));
    this.layouts = new ArrayList<>(ValueType.layouts(types));
    for (int part = 0; part < values.length; part++) {
      if (order.keys().get(part) instanceof BoundReference column) {
        keyColumns.add(column.ordinal());
      } else {
        keyColumns.add(layouts.size());
        layouts.add(values[part].layout());
      }
    }
  }

  List<Layout> layouts() {
    return layouts;
  }

  SortKey sortKey() {
    return new SortKey(
        keyColumns,
        order.keys().stream().map(key -> ValueType.of(key.dataType()).keyKind()).toList(),
        order.nulls());
  }

  @Override
  public @Nullable Rows next() {
    for (Rows input = source.next(); input != null; input = source.next()) {
      Selection all = Selection.range(0, input.size());
      Selection rows = all;
      values = keys.of(input);
      for (int part = 0; part < values.length; part++) {
        Vector key = values[part];
        if (key.mayHaveNulls() && !order.keepsNulls().get(part)) {
          rows = rows.filter(row -> !key.isNull(row), kept);
        }
      }
      if (rows.count() > 0) {
        return rows.count() < all.count()
            ? Rows.of(withKeys(input), rows)
            : Rows.of(
                withKeys(input),
                all.count(),
                column -> keyColumns.contains(column) ? values[keyColumns.indexOf(column)] : null);
      }
    }
    return null;
  }

  @Override
  public long expectedRows() {
    return source.expectedRows();
  }

  @Override
  public void close() {
    source.close();
  }

  private Columns withKeys(Columns input) {
    return (column, rows, out) -> {
      int part = keyColumns.indexOf(column);
      if (part >= 0) {
        out.append(values[part], rows);
      } else {
        input.gather(column, rows, out);
      }
    };
  }
}
