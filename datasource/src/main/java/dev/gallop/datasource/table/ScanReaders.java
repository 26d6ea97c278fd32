package dev.gallop.datasource.table;

import dev.gallop.GallopSettings;
import dev.gallop.datasource.file.DataFile;
import dev.gallop.datasource.file.OpenFile;
import dev.gallop.datasource.file.ParquetReadException;
import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.page.ReadCounters;
import dev.gallop.datasource.scan.Split;
import dev.gallop.datasource.scan.SplitScan;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkOutput;
import dev.gallop.datasource.write.ColumnNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.datasources.DataSourceStrategy$;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Makes the readers of a scan's tasks.
 *
 * @param spark reads the files that Gallop cannot decode whole. Null if there are none
 */
record ScanReaders(SplitScan scan, int batchSize, @Nullable PartitionReaderFactory spark)
    implements PartitionReaderFactory {
  /** Up to this many local footers are read sooner than Spark's readers are made ready. */
  private static final int MAX_FILES_TO_LOOK_AT = 32;

  /** Splits that only Gallop can read. */
  record OwnTask(Split.Task task) implements InputPartition {}

  /** Spark's own readers, where Gallop's would only call them or may not stand in for them. */
  static PartitionReaderFactory of(
      SparkSession session, ParquetScan parquet, List<DataFile> files) {
    SQLConf conf = session.sessionState().conf();
    GallopSettings settings = GallopSettings.of(conf);
    Map<String, String> options = parquet.options().asCaseSensitiveMap();
    FileSourceOptions lenience = new FileSourceOptions(Scala.map(options));
    StructType schema = parquet.readSchema();
    if (settings.mode() == GallopSettings.Mode.OFF
        || !conf.parquetVectorizedReaderEnabled()
        || lenience.ignoreCorruptFiles()
        || !SparkOutput.areFlat(Arrays.stream(schema.fields()).map(StructField::dataType).toList())
        || schema.exists(
            field -> field.name().equals(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME()))) {
      return parquet.createReaderFactory();
    }
    List<TableReader.Column> columns = new ArrayList<>();
    List<Expression> outputs = new ArrayList<>();
    for (StructField field : schema.fields()) {
      outputs.add(new BoundReference(columns.size(), field.dataType(), true));
      columns.add(
          new TableReader.Column(
              field, Math.max(-1, columns.size() - parquet.readDataSchema().size())));
    }
    ParquetTable table =
        new ParquetTable(
            parquet.fileIndex(), parquet.dataSchema(), parquet.readPartitionSchema(), options);
    TableReader reader = TableReader.of(session, table, columns);
    reader.share(session.sparkContext());
    SplitScan scan =
        new SplitScan(reader, simpleFilters(parquet), List.of(parquet.pushedFilters()), outputs);
    boolean needsSpark =
        lenience.ignoreMissingFiles()
            || files.size() > MAX_FILES_TO_LOOK_AT
            || !files.stream().allMatch(file -> file.isLocal() && decodes(reader, file));
    return new ScanReaders(
        scan, settings.batchSize(), needsSpark ? parquet.createReaderFactory() : null);
  }

  private static boolean decodes(TableReader reader, DataFile file) {
    try (OpenFile open =
        OpenFile.open(
            reader, new ParquetTable.ListedFile(file, List.of(), null), new ReadCounters())) {
      return open.isDecodedWhole();
    } catch (ParquetReadException e) {
      // Spark's reader has the rules, and the errors, for it.
      return false;
    }
  }

  /** The conjuncts that cannot throw, bound. Other columns are decoded only for rows that pass. */
  private static List<Expression> simpleFilters(ParquetScan parquet) {
    StructType schema = parquet.readSchema();
    return Scala.<Expression>list(parquet.dataFilters()).stream()
        .filter(filter -> DataSourceStrategy$.MODULE$.translateFilter(filter, false).isDefined())
        .filter(filter ->
            filter.references().forall(column -> ColumnNames.indexOf(column.name(), schema) >= 0))
        .map(filter -> ColumnNames.bind(filter, schema))
        .toList();
  }

  ParquetTable.ListedFile listed(PartitionedFile part) {
    List<DataType> partitionTypes =
        scan.table().columns().stream()
            .filter(column -> column.partitionIndex() >= 0)
            .map(column -> column.field().dataType())
            .toList();
    return new ParquetTable.ListedFile(
        FooterSummary.fileOf(part),
        ParquetTable.toVectors(part.partitionValues(), partitionTypes),
        null);
  }

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    return new TaskReader(this, partition);
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new IllegalStateException("Every task reads columns");
  }
}
