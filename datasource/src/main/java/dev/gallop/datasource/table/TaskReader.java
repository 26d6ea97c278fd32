package dev.gallop.datasource.table;

import dev.gallop.core.memory.SpillFile;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.RowSource;
import dev.gallop.datasource.file.ParquetReadException;
import dev.gallop.datasource.scan.ScanCounters;
import dev.gallop.datasource.scan.Split;
import dev.gallop.datasource.sql.SparkOutput;
import java.io.IOException;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads one task's splits in turn, each with Gallop's decoders if they cover all its columns. */
final class TaskReader implements PartitionReader<ColumnarBatch>, Workspace {
  private final ScanReaders readers;
  private final Iterator<Supplier<PartitionReader<ColumnarBatch>>> splits;
  private final ScanCounters counters = new ScanCounters();
  private @Nullable PartitionReader<ColumnarBatch> current;

  TaskReader(ScanReaders readers, InputPartition task) {
    this.readers = readers;
    Stream<Supplier<PartitionReader<ColumnarBatch>>> opening =
        task instanceof ScanReaders.OwnTask own
            ? own.task().splits().stream().map(split -> () -> open(split))
            : Stream.of(((FilePartition) task).files()).map(part -> () -> open(part));
    this.splits = opening.iterator();
  }

  @Override
  public boolean next() throws IOException {
    while (current == null || !current.next()) {
      close();
      if (!splits.hasNext()) {
        return false;
      }
      current = splits.next().get();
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
    Split split =
        new Split(readers.listed(part), part.start(), part.start() + part.length(), false);
    PartitionReaderFactory spark = readers.spark();
    if (spark == null) {
      return open(split);
    }
    RowSource rows;
    try {
      rows = readers.scan().openDecoded(split, this, counters);
    } catch (ParquetReadException e) {
      // Spark's reader has the rules, and the errors, for it.
      rows = null;
    }
    return rows == null
        ? spark.createColumnarReader(new FilePartition(0, new PartitionedFile[] {part}))
        : batchesOf(split, rows);
  }

  private PartitionReader<ColumnarBatch> open(Split split) {
    RowSource rows = readers.scan().openDecoded(split, this, counters);
    if (rows == null) {
      throw ParquetReadException.changed(split.listed().file());
    }
    return batchesOf(split, rows);
  }

  private PartitionReader<ColumnarBatch> batchesOf(Split split, RowSource rows) {
    InputFileBlockHolder.set(
        split.listed().file().uri().toString(), split.from(), split.to() - split.from());
    Iterator<ColumnarBatch> batches =
        new SparkOutput(rows, readers.scan().table().types(), batchSize()).batches();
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
