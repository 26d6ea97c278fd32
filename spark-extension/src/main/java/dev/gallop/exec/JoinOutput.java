package dev.gallop.exec;

import dev.gallop.core.join.JoinedRows;
import dev.gallop.core.join.MergeJoin;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.RowBuffer;
import dev.gallop.datasource.sql.FlatColumnVector;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.datasource.sql.VectorRow;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Gathers a join's rows into full batches, and hands them to Spark as columns or as rows. */
final class JoinOutput {
  private static final long MAX_BATCH_BYTES = 4 << 20;

  private final MergeJoin join;
  private final JoinMetrics metrics;
  private final List<DataType> types;
  private final RowBuffer buffer;
  private final Columns wantedColumns;
  private @Nullable JoinedRows pending;
  private int pendingFrom;
  private boolean ended;

  JoinOutput(MergeJoin join, JoinJob job) {
    this.join = join;
    this.metrics = job.metrics();
    this.types = job.outputTypes();
    this.buffer =
        new RowBuffer(ValueType.layouts(types), job.settings().batchSize(), MAX_BATCH_BYTES);
    int[] positions = job.outputColumns().stream().mapToInt(Integer::intValue).toArray();
    this.wantedColumns =
        (column, rows, out) -> Objects.requireNonNull(pending).gather(positions[column], rows, out);
  }

  /** Each batch is valid until the iterator is next used. */
  Iterator<ColumnarBatch> batches() {
    FlatColumnVector[] columns =
        types.stream().map(FlatColumnVector::new).toArray(FlatColumnVector[]::new);
    ColumnarBatch batch = new ColumnarBatch(columns);
    return new Iterator<>() {
      private boolean filled;

      @Override
      public boolean hasNext() {
        filled = filled || fill();
        return filled;
      }

      @Override
      public ColumnarBatch next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        filled = false;
        for (int column = 0; column < columns.length; column++) {
          columns[column].show(buffer.vectors()[column]);
        }
        batch.setNumRows(buffer.size());
        return batch;
      }
    };
  }

  /** For output with nested or user-defined types, which vectors hold as opaque bytes. */
  Iterator<InternalRow> rows() {
    VectorRow row = new VectorRow(types);
    UnsafeProjection toUnsafe = UnsafeProjection.create(types.toArray(DataType[]::new));
    return new Iterator<>() {
      private int nextRow;

      @Override
      public boolean hasNext() {
        if (nextRow >= buffer.size()) {
          nextRow = 0;
          fill();
          for (int column = 0; column < types.size(); column++) {
            row.show(column, buffer.vectors()[column]);
          }
        }
        return nextRow < buffer.size();
      }

      @Override
      public InternalRow next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return toUnsafe.apply(row.moveTo(nextRow++));
      }
    };
  }

  /** Returns whether there were more rows. */
  private boolean fill() {
    long start = System.nanoTime();
    buffer.clear();
    while (!ended && !buffer.isFull()) {
      if (pending != null && pendingFrom < pending.size()) {
        pendingFrom += buffer.append(wantedColumns, pendingFrom, pending.size() - pendingFrom);
      } else {
        pending = join.next();
        pendingFrom = 0;
        ended = pending == null;
      }
    }
    if (ended) {
      // The operators above may still need the memory, and so may other partitions of this task.
      join.close();
    }
    metrics.rows().add(buffer.size());
    metrics.time().add(System.nanoTime() - start);
    return buffer.size() > 0;
  }
}
