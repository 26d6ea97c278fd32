package dev.gallop.datasource.write;

import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.StructFilters;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.expressions.FieldReference;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Data source filters as a test of a partition's values. */
public final class PartitionFilter {
  private final BasePredicate predicate;

  private PartitionFilter(BasePredicate predicate) {
    this.predicate = predicate;
  }

  /** Null unless the filter is on the given partition columns alone. */
  public static @Nullable PartitionFilter of(Filter filter, StructType columns) {
    Expression bound =
        Scala.orNull(
            StructFilters.filterToExpression(filter, name -> Scala.option(bind(name, columns))));
    return bound == null ? null : new PartitionFilter(Expressions.compile(bound));
  }

  public boolean test(InternalRow values) {
    return predicate.eval(values);
  }

  private static @Nullable BoundReference bind(String quoted, StructType columns) {
    String[] parts = FieldReference.apply(quoted).fieldNames();
    int index = parts.length == 1 ? ColumnNames.indexOf(parts[0], columns) : -1;
    return index < 0 ? null : new BoundReference(index, columns.apply(index).dataType(), true);
  }
}
