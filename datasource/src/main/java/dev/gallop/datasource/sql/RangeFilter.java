package dev.gallop.datasource.sql;

import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.jspecify.annotations.Nullable;

/** A comparison of a numeric column with a constant, as a test of a range of ordinals. */
final class RangeFilter implements RowFilter {
  private final int column;
  private final KeyPart.Kind kind;
  private final long min;
  private final long max;
  private final LongVector ordinals = new LongVector();

  private RangeFilter(int column, KeyPart.Kind kind, long min, long max) {
    this.column = column;
    this.kind = kind;
    this.min = min;
    this.max = max;
  }

  /** Null if the condition has another form. */
  static @Nullable RangeFilter of(Expression condition) {
    if (!(condition instanceof BinaryComparison comparison
        && comparison.left() instanceof BoundReference column
        && comparison.right() instanceof Literal literal
        && literal.value() != null
        && literal.dataType().equals(column.dataType()))) {
      return null;
    }
    ValueType type = ValueType.of(column.dataType());
    KeyPart.Kind kind = type.keyKind();
    if (kind == KeyPart.Kind.BYTES || type == ValueType.SHORT_DECIMAL) {
      return null;
    }
    long value = ordinalOf(literal, type);
    int ordinal = column.ordinal();
    if (condition instanceof EqualTo) {
      return new RangeFilter(ordinal, kind, value, value);
    } else if (condition instanceof GreaterThanOrEqual) {
      return new RangeFilter(ordinal, kind, value, Long.MAX_VALUE);
    } else if (condition instanceof LessThanOrEqual) {
      return new RangeFilter(ordinal, kind, Long.MIN_VALUE, value);
    } else if (condition instanceof GreaterThan && value < Long.MAX_VALUE) {
      return new RangeFilter(ordinal, kind, value + 1, Long.MAX_VALUE);
    } else if (condition instanceof LessThan && value > Long.MIN_VALUE) {
      return new RangeFilter(ordinal, kind, Long.MIN_VALUE, value - 1);
    }
    return null;
  }

  private static long ordinalOf(Literal literal, ValueType type) {
    Vector vector = type.layout().newVector();
    InternalRow row = new GenericInternalRow(new Object[] {literal.value()});
    new FieldWriter(0, literal.dataType()).write(row, vector);
    return type.keyKind().ordinalsOf(vector, new LongVector())[0];
  }

  @Override
  public Selection apply(IntFunction<Vector> columns, Selection rows, IntVector buffer) {
    Vector vector = columns.apply(column);
    long[] values = kind.ordinalsOf(vector, ordinals);
    int count = rows.count();
    int[] kept = buffer.resize(count);
    int keptCount = 0;
    long span = max - min;
    for (int i = 0; i < count; i++) {
      int row = rows.get(i);
      kept[keptCount] = row;
      // The borrow of an unsigned subtraction tests both ends, with no branch.
      long offset = values[row] - min;
      keptCount += 1 - (int) (((~span & offset) | ((~span | offset) & (span - offset))) >>> 63);
    }
    Selection inRange = Selection.of(kept, 0, keptCount);
    return vector.mayHaveNulls() ? inRange.filter(row -> !vector.isNull(row), buffer) : inRange;
  }
}
