package dev.gallop.datasource.table;

import dev.gallop.core.memory.SpillFile;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.RowSource;
import dev.gallop.datasource.file.ParquetReadException;
import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.scan.ScanCounters;
import dev.gallop.datasource.scan.Split;
import dev.gallop.datasource.sql.SparkOutput;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads one task's splits in turn, each with Gallop's decoders if they cover all its columns. */
final class TaskReader implements PartitionReader<ColumnarBatch>, Workspace {
  private final ScanReaders readers;
  private final Iterator<PartitionedFile> splits;
  private final ScanCounters counters = new ScanCounters();
  private @Nullable PartitionReader<ColumnarBatch> current;

  TaskReader(ScanReaders readers, FilePartition task) {
    this.readers = readers;
    this.splits = List.of(task.files()).iterator();
  }

  @Override
  public boolean next() throws IOException {
    while (current == null || !current.next()) {
      close();
      if (!splits.hasNext()) {
        return false;
      }
      current = open(splits.next());
    }
    return true;
  }

  @Override
  public ColumnarBatch get() {
    return Objects.requireNonNull(current).get();
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return new CustomTaskMetric[] {new PagesRead.Value(counters.read().pages())};
  }

  @Override
  public void close() throws IOException {
    try (PartitionReader<ColumnarBatch> open = current) {
      current = null;
      InputFileBlockHolder.unset();
    }
  }

  private PartitionReader<ColumnarBatch> open(PartitionedFile part) {
    TableReader table = readers.scan().table();
    List<DataType> partitionTypes =
        table.columns().stream()
            .filter(column -> column.partitionIndex() >= 0)
            .map(column -> column.field().dataType())
            .toList();
    Split split =
        new Split(
            new ParquetTable.ListedFile(
                FooterSummary.fileOf(part),
                ParquetTable.toVectors(part.partitionValues(), partitionTypes),
                null),
            part.start(),
            part.start() + part.length());
    RowSource rows = readers.scan().openDecoded(split, this, counters);
    if (rows == null) {
      PartitionReaderFactory spark = readers.spark();
      if (spark == null) {
        throw ParquetReadException.changed(split.listed().file());
      }
      return spark.createColumnarReader(new FilePartition(0, new PartitionedFile[] {part}));
    }
    InputFileBlockHolder.set(part.urlEncodedPath(), part.start(), part.length());
    Iterator<ColumnarBatch> batches = new SparkOutput(rows, table.types(), batchSize()).batches();
    return new PartitionReader<>() {
      private @Nullable ColumnarBatch batch;

      @Override
      public boolean next() {
        batch = batches.hasNext() ? batches.next() : null;
        return batch != null;
      }

      @Override
      public ColumnarBatch get() {
        return Objects.requireNonNull(batch);
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  @Override
  public int batchSize() {
    return readers.batchSize();
  }

  @Override
  public void checkCancelled() {
    TaskContext.get().killTaskIfInterrupted();
  }

  // The decoders hold one piece at a time, so there is nothing to reserve or to spill.

  @Override
  public boolean tryReserve(long bytes) {
    return false;
  }

  @Override
  public void release(long bytes) {}

  @Override
  public SpillFile newSpillFile() {
    throw new IllegalStateException("A scan in stored order does not spill");
  }
}
