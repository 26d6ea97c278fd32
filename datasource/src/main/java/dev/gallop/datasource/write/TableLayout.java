package dev.gallop.datasource.write;

import dev.gallop.datasource.sql.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.connector.expressions.IdentityTransform;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.PartitioningUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** How a table's rows are arranged: in which directories, and in what order inside them. */
public record TableLayout(StructType schema, List<String> partitionBy, SortBy sortBy)
    implements Serializable {

  /** Fails unless rows of the schema can be stored so. Spells the columns as the schema does. */
  public static TableLayout of(StructType schema, List<String> partitionBy, SortBy sortBy) {
    TableLayout layout =
        new TableLayout(
            schema,
            ColumnNames.resolve(partitionBy, schema, "partitionBy"),
            sortBy.resolve(schema));
    PartitioningUtils.validatePartitionColumn(
        schema, Scala.seq(layout.partitionBy), SQLConf.get().caseSensitiveAnalysis());
    ColumnNames.resolve(List.of(schema.fieldNames()), schema, "The schema");
    for (StructField field : layout.dataSchema().fields()) {
      if (!canStore(field.dataType())) {
        throw new IllegalArgumentException(
            "Parquet cannot store the column "
                + field.name()
                + " of type "
                + field.dataType().sql());
      }
    }
    return layout;
  }

  public static boolean canStore(DataType type) {
    return new ParquetFileFormat().supportDataType(type);
  }

  /** The columns of a partitioning, which must be by their plain values. */
  public static List<String> partitionColumns(Transform[] partitioning) {
    List<String> columns = new ArrayList<>();
    for (Transform transform : partitioning) {
      if (!(transform instanceof IdentityTransform identity)
          || identity.reference().fieldNames().length > 1) {
        throw new IllegalArgumentException(
            String.format(
                "A gallop table is partitioned by top-level columns only, not by %s."
                    + " Its order is the option %s, which needs no buckets",
                transform.describe(), SortBy.OPTION));
      }
      columns.add(identity.reference().fieldNames()[0]);
    }
    return columns;
  }

  /** The columns that the files hold. */
  StructType dataSchema() {
    return new StructType(
        Arrays.stream(schema.fields())
            .filter(field -> !partitionBy.contains(field.name()))
            .toArray(StructField[]::new));
  }

  /** Spark's catalog expects the partition columns to come last, as in its own file tables. */
  public StructType catalogSchema() {
    return new StructType(ArrayUtils.addAll(dataSchema().fields(), partitionSchema().fields()));
  }

  StructType partitionSchema() {
    return new StructType(partitionBy.stream().map(schema::apply).toArray(StructField[]::new));
  }

  /** The keys that vary within a file. */
  List<SortBy.Key> fileOrder() {
    return sortBy.keys().stream().filter(key -> !partitionBy.contains(key.column())).toList();
  }

  /** The order that a writer needs its rows in: directory by directory. */
  SortOrder[] writeOrder() {
    return Stream.concat(
            partitionBy.stream().map(column -> new SortBy.Key(column, true, true)),
            fileOrder().stream())
        .map(SortBy.Key::toSpark)
        .toArray(SortOrder[]::new);
  }
}
