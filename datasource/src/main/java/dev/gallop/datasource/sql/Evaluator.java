package dev.gallop.datasource.sql;

import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;

/** Computes an expression for the rows that are asked for, and for no others. */
@FunctionalInterface
public interface Evaluator {
  void evaluate(Columns input, Selection rows, Vector out);

  /** Takes a deterministic expression that is bound to columns of the given types. */
  static Evaluator of(Expression expression, List<DataType> inputTypes) {
    BoundReference column = Expressions.widenedColumn(expression);
    if (column == null) {
      return generated(expression, inputTypes);
    }
    if (ValueType.of(column.dataType()).layout() == ValueType.of(expression.dataType()).layout()) {
      return (input, rows, out) -> input.gather(column.ordinal(), rows, out);
    }
    IntVector narrow = new IntVector();
    LongVector wide = new LongVector();
    return (input, rows, out) -> {
      narrow.clear();
      input.gather(column.ordinal(), rows, narrow);
      wide.clear();
      KeyPart.Kind.INT.ordinals(narrow, wide);
      wide.copyNulls(narrow);
      out.append(wide, Selection.range(0, wide.size()));
    };
  }

  private static Evaluator generated(Expression expression, List<DataType> inputTypes) {
    UnsafeProjection projection = UnsafeProjection.create(Scala.seq(List.of(expression)));
    projection.initialize(0);
    FieldWriter writer = new FieldWriter(0, expression.dataType());
    VectorRow row = new VectorRow(inputTypes);
    int[] columns = Expressions.columnsOf(expression);
    return (input, rows, out) -> {
      row.gather(input, columns, rows);
      InternalRow result = InternalRow.empty();
      for (int i = 0; i < rows.count(); i++) {
        // A join repeats a row once for each of its matches.
        if (i == 0 || rows.get(i) != rows.get(i - 1)) {
          result = projection.apply(row.moveTo(i));
        }
        writer.write(result, out);
      }
    };
  }
}
