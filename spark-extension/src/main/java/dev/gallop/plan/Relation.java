package dev.gallop.plan;

import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.sql.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScan;

/**
 * A leaf of a logical plan that reads plain Parquet, through either data source API.
 *
 * @param partitionFilters those that Spark has already moved into the leaf
 */
record Relation(
    ParquetTable table,
    List<Attribute> columns,
    List<Expression> partitionFilters,
    boolean bucketed) {

  static Relation of(LogicalPlan leaf, String side) throws CannotTake {
    Relation relation = match(leaf, side);
    FileSourceOptions options = new FileSourceOptions(Scala.map(relation.table.options()));
    if (options.ignoreCorruptFiles() || options.ignoreMissingFiles()) {
      throw new CannotTake(
          "the " + side + " side ignores missing or corrupt files",
          "Turn off ignoreMissingFiles and ignoreCorruptFiles to join it in place");
    }
    return relation;
  }

  private static Relation match(LogicalPlan leaf, String side) throws CannotTake {
    List<Attribute> columns = Scala.list(leaf.output());
    if (leaf instanceof LogicalRelation v1 && v1.relation() instanceof HadoopFsRelation files) {
      // A subclass may hide rows or rename columns.
      if (files.fileFormat().getClass() != ParquetFileFormat.class) {
        String format = files.fileFormat().getClass().getSimpleName();
        throw new CannotTake(
            "the " + side + " side is read by " + format + ", not as plain Parquet");
      }
      Map<String, String> options = Scala.javaMap(files.options());
      ParquetTable table =
          new ParquetTable(files.location(), files.dataSchema(), files.partitionSchema(), options);
      return new Relation(table, columns, List.of(), files.bucketSpec().isDefined());
    }
    if (leaf instanceof DataSourceV2ScanRelation v2
        && v2.scan() instanceof ParquetScan scan
        && scan.getClass() == ParquetScan.class
        && scan.pushedAggregate().isEmpty()) {
      Map<String, String> options = scan.options().asCaseSensitiveMap();
      ParquetTable table =
          new ParquetTable(
              scan.fileIndex(), scan.dataSchema(), scan.fileIndex().partitionSchema(), options);
      return new Relation(table, columns, Scala.list(scan.partitionFilters()), false);
    }
    throw new CannotTake(
        "the " + side + " side is not a scan of Parquet files, but " + leaf.nodeName());
  }
}
