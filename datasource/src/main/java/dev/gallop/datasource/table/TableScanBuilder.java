package dev.gallop.datasource.table;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.write.ColumnNames;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.v2.FileScanBuilder;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScan;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScanBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Takes columns and filters as Spark's own file sources do. */
final class TableScanBuilder extends FileScanBuilder {
  private final SparkSession session;
  private final ParquetScanBuilder parquet;

  /** The schema has the partition columns too. */
  TableScanBuilder(
      SparkSession session,
      PartitioningAwareFileIndex index,
      StructType schema,
      CaseInsensitiveStringMap options) {
    super(session, index, dataSchema(index, schema));
    this.session = session;
    this.parquet =
        new ParquetScanBuilder(session, index, schema, dataSchema(index, schema), options);
  }

  @Override
  public boolean supportsNestedSchemaPruning() {
    return true;
  }

  @Override
  public Scan build() {
    List<Expression> filters = Scala.list(partitionFilters());
    filters.addAll(Scala.list(dataFilters()));
    parquet.pushFilters(Scala.seq(filters));
    parquet.pruneColumns(requiredSchema());
    return new TableScan(session, (ParquetScan) parquet.build());
  }

  private static StructType dataSchema(PartitioningAwareFileIndex index, StructType schema) {
    return new StructType(
            Arrays.stream(schema.fields())
                .filter(field -> ColumnNames.indexOf(field.name(), index.partitionSchema()) < 0)
                .toArray(StructField[]::new))
        .asNullable();
  }
}
