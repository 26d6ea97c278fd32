package dev.gallop.range;

import dev.gallop.core.range.RangeSide;
import dev.gallop.core.vector.Layout;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.ValueType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * How one side's operands are computed. All expressions are bound to its columns.
 *
 * @param guard what a row must satisfy to match anything
 */
record OperandPlan(
    List<DataType> types,
    List<Expression> keys,
    @Nullable Expression guard,
    List<Expression> terms,
    List<SafeRange> safeRanges)
    implements Serializable {

  /** The columns that operands are computed from, in ascending order. */
  int[] columnsRead() {
    return Stream.of(
            keys.stream(),
            Stream.ofNullable(guard),
            terms.stream(),
            safeRanges.stream().map(SafeRange::term))
        .flatMap(Function.identity())
        .flatMapToInt(expression -> Arrays.stream(Expressions.columnsOf(expression)))
        .distinct()
        .sorted()
        .toArray();
  }

  /**
   * Reads only what {@link Slabs} needs of a sample: the first term, and the second if of bytes.
   */
  OperandPlan forSample() {
    List<Expression> needed = new ArrayList<>(terms);
    DataType last = terms.get(terms.size() - 1).dataType();
    if (terms.size() > 1 && ValueType.of(last).layout() != Layout.BYTES) {
      needed.set(1, new Literal(null, last));
    }
    return new OperandPlan(types, List.of(), guard, needed, List.of());
  }

  RangeSide side() {
    return new RangeSide(ValueType.layouts(types), () -> new OperandReader(this));
  }
}
