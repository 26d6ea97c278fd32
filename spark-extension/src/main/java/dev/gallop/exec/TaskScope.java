package dev.gallop.exec;

import dev.gallop.core.cursor.Batch;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.key.Key;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Closes sources when their task ends, if their reader has not. A closed one is forgotten at once:
 * below {@code coalesce}, one task runs many partitions, and would keep the memory of them all.
 */
final class TaskScope {
  private TaskScope() {}

  static RowSource own(TaskContext task, RowSource source) {
    AtomicReference<@Nullable RowSource> open = new AtomicReference<>(source);
    RowSource owned =
        new RowSource() {
          @Override
          public @Nullable Rows next() {
            RowSource rows = open.get();
            return rows == null ? null : rows.next();
          }

          @Override
          public void seek(Key key) {
            Optional.ofNullable(open.get()).ifPresent(rows -> rows.seek(key));
          }

          @Override
          public long expectedRows() {
            RowSource rows = open.get();
            return rows == null ? 0 : rows.expectedRows();
          }

          @Override
          public void close() {
            Optional.ofNullable(open.getAndSet(null)).ifPresent(RowSource::close);
          }
        };
    TaskWorkspace.onCompletion(task, owned::close);
    return owned;
  }

  static Cursor own(TaskContext task, Cursor cursor) {
    AtomicReference<@Nullable Cursor> open = new AtomicReference<>(cursor);
    Cursor owned =
        new Cursor() {
          @Override
          public @Nullable Batch next() {
            Cursor batches = open.get();
            return batches == null ? null : batches.next();
          }

          @Override
          public void seek(Key key) {
            Optional.ofNullable(open.get()).ifPresent(batches -> batches.seek(key));
          }

          @Override
          public void close() {
            Optional.ofNullable(open.getAndSet(null)).ifPresent(Cursor::close);
          }
        };
    TaskWorkspace.onCompletion(task, owned::close);
    return owned;
  }
}
