package dev.gallop.exec;

import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.sql.Evaluator;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.ValueType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;

/** Computes keys for all of some rows. A key that is a column is not copied if it need not be. */
final class KeyColumns {
  private final List<Expression> keys;
  private final List<Evaluator> evaluators;
  private final Vector[] scratch;

  /** Takes keys that are bound to columns of the given types. */
  KeyColumns(List<Expression> keys, List<DataType> types) {
    this.keys = keys;
    this.evaluators = keys.stream().map(key -> Evaluator.of(key, types)).toList();
    this.scratch = Layout.newVectors(ValueType.layouts(Expressions.types(keys)));
  }

  /** A vector for each key, to be read until the next call or until the rows end. */
  Vector[] of(Rows rows) {
    Vector[] values = new Vector[scratch.length];
    for (int key = 0; key < values.length; key++) {
      if (keys.get(key) instanceof BoundReference column) {
        values[key] = rows.column(column.ordinal(), scratch[key]);
      } else {
        values[key] = scratch[key];
        values[key].clear();
        evaluators.get(key).evaluate(rows, Selection.range(0, rows.size()), values[key]);
      }
    }
    return values;
  }
}
