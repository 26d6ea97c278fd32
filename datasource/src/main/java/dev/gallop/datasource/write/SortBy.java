package dev.gallop.datasource.write;

import dev.gallop.datasource.sql.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.connector.expressions.FieldReference;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.SortValue;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The order of a table's rows. With no keys, the rows are in no order. */
public record SortBy(List<Key> keys) implements Serializable {
  /** The name of the write option, and of the table property. */
  public static final String OPTION = "sortBy";

  public static final SortBy NONE = new SortBy(List.of());

  /** One top-level column. */
  public record Key(String column, boolean ascending, boolean nullsFirst) implements Serializable {
    public SortOrder toSpark() {
      return new SortValue(
          FieldReference.column(column),
          ascending ? SortDirection.ASCENDING : SortDirection.DESCENDING,
          nullsFirst ? NullOrdering.NULLS_FIRST : NullOrdering.NULLS_LAST);
    }

    @Override
    public String toString() {
      String name =
          column.matches("[a-zA-Z_]\\w*") ? column : "`" + column.replace("`", "``") + "`";
      String nulls = nullsFirst ? " NULLS FIRST" : " NULLS LAST";
      return name + (ascending ? "" : " DESC") + (nullsFirst == ascending ? "" : nulls);
    }
  }

  /** Takes what may follow ORDER BY, if that names only columns. */
  public static SortBy parse(@Nullable String text) {
    if (text == null) {
      return NONE;
    }
    LogicalPlan plan;
    try {
      plan = CatalystSqlParser$.MODULE$.parsePlan("SELECT 1 ORDER BY " + text);
    } catch (Exception e) {
      throw malformed(text);
    }
    if (!(plan instanceof Sort sort)) {
      throw malformed(text);
    }
    List<Key> keys = new ArrayList<>();
    for (var order : Scala.list(sort.order())) {
      if (!(order.child() instanceof UnresolvedAttribute column) || column.nameParts().size() > 1) {
        throw malformed(text);
      }
      boolean nullsFirst = order.nullOrdering() == NullsFirst$.MODULE$;
      keys.add(new Key(column.nameParts().head(), order.isAscending(), nullsFirst));
    }
    return new SortBy(keys);
  }

  public boolean isEmpty() {
    return keys.isEmpty();
  }

  /** Spells the columns as a schema does. Fails unless its rows can be put in this order. */
  public SortBy resolve(StructType schema) {
    List<String> columns = ColumnNames.resolve(columns(), schema, OPTION);
    List<Key> resolved = new ArrayList<>();
    for (Key key : keys) {
      StructField field = schema.apply(columns.get(resolved.size()));
      if (!RowOrdering.isOrderable(field.dataType())) {
        throw new IllegalArgumentException(
            String.format(
                "%s names the column %s, whose type %s has no order",
                OPTION, field.name(), field.dataType().sql()));
      }
      resolved.add(new Key(field.name(), key.ascending, key.nullsFirst));
    }
    return new SortBy(resolved);
  }

  List<String> columns() {
    return keys.stream().map(Key::column).toList();
  }

  @Override
  public String toString() {
    return keys.stream().map(Key::toString).collect(Collectors.joining(", "));
  }

  private static IllegalArgumentException malformed(String text) {
    return new IllegalArgumentException(
        String.format(
            "%s is '%s', but must be a list of top-level columns, such as 'sym, ts DESC'",
            OPTION, text));
  }
}
