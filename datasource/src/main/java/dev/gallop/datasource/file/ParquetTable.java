package dev.gallop.datasource.file;

import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.FieldWriter;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A table of Parquet files, whichever way Spark's plan refers to it. Equal tables have equal rows.
 */
public record ParquetTable(
    FileIndex index,
    StructType dataSchema,
    StructType partitionSchema,
    Map<String, String> options,
    TableFormat format) {
  /** A file, with a vector of one row for each of the table's partition columns. */
  public record ListedFile(
      DataFile file, List<Vector> partitionValues, @Nullable DeletedRows deleted)
      implements Serializable {}

  /** A table of plain Parquet files. */
  public ParquetTable(
      FileIndex index,
      StructType dataSchema,
      StructType partitionSchema,
      Map<String, String> options) {
    this(index, dataSchema, partitionSchema, options, TableFormat.PLAIN);
  }

  /** The files that constant filters leave, in the order of their paths. */
  public List<ListedFile> list(List<Expression> partitionFilters, List<Expression> dataFilters) {
    List<ListedFile> files = new ArrayList<>();
    List<DataType> types =
        Arrays.stream(partitionSchema.fields()).map(StructField::dataType).toList();
    for (PartitionDirectory directory :
        format.list(index, constant(partitionFilters), constant(dataFilters))) {
      List<Vector> values = toVectors(directory.values(), types);
      for (FileStatusWithMetadata status : Scala.<FileStatusWithMetadata>list(directory.files())) {
        // Spark makes no split of an empty file, and so never notices that it is not Parquet.
        if (status.getLen() > 0) {
          DataFile file =
              new DataFile(status.getPath().toUri(), status.getLen(), status.getModificationTime());
          files.add(new ListedFile(file, values, format.deletedRows(status)));
        }
      }
    }
    files.sort(Comparator.comparing(listed -> listed.file().uri()));
    return files;
  }

  /** A directory's values, each as a vector of one row. */
  public static List<Vector> toVectors(InternalRow row, List<DataType> types) {
    List<Vector> vectors = new ArrayList<>();
    for (DataType type : types) {
      Vector vector = ValueType.of(type).layout().newVector();
      new FieldWriter(vectors.size(), type).write(row, vector);
      vectors.add(vector);
    }
    return vectors;
  }

  /** The filters that can be evaluated before the query runs, on the table's own columns. */
  private static List<Expression> constant(List<Expression> filters) {
    return filters.stream()
        .filter(filter -> !Expressions.hasSubquery(filter))
        .filter(filter ->
            !filter
                .references()
                .exists(column -> column.metadata().equals(DeletedRows.COLUMN.metadata())))
        .toList();
  }
}
