package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.join.HashedRows;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.sort.RowSorter;
import dev.gallop.core.vector.RowSource;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * One task's part of a {@link GallopSortExec}. A join that can hash its rows takes them unsorted.
 */
final class TaskSort implements OrderedRows {
  /** What all tasks share. The order is bound to columns of the given types. */
  record Job(
      InputOrder order,
      List<DataType> types,
      GallopSettings settings,
      MemoryMetrics memory,
      SQLMetric time,
      SQLMetric rows)
      implements Serializable {}

  private final Job job;
  private final TaskRows input;
  private final TaskContext task;
  private final Workspace sortSpace;
  private @Nullable KeyedRows keyed;
  private @Nullable RowSource givenBack;
  private @Nullable RowSorter sorter;
  private List<KeyPart> ranges = List.of();

  TaskSort(Job job, TaskRows input, TaskContext task) {
    this(job, input, task, TaskWorkspace.open(task, job.settings, job.memory));
  }

  private TaskSort(Job job, TaskRows input, TaskContext task, Workspace sortSpace) {
    this.sortSpace = sortSpace;
    this.job = job;
    this.input = input;
    this.task = task;
  }

  TaskRows input() {
    return input;
  }

  /** The same sort of other rows. */
  TaskSort over(TaskRows rows) {
    return new TaskSort(job, rows, task, sortSpace);
  }

  /** Null if the rows cannot be hashed, and they can then still be sorted. */
  @Nullable HashedRows hash(Workspace workspace) {
    if (input.expectedRows() > HashedRows.MAX_ROWS) {
      return null;
    }
    KeyedRows rows = unsorted();
    HashedRows hashed = new HashedRows(rows, rows.layouts(), rows.sortKey(), workspace);
    TaskWorkspace.onCompletion(task, hashed::close);
    if (hashed.build((int) input.expectedRows())) {
      return hashed;
    }
    givenBack = hashed.giveBack(workspace.batchSize());
    return null;
  }

  KeyedRows unsorted() {
    if (keyed == null) {
      keyed = new KeyedRows(input.open(), job.order, job.types);
    }
    return keyed;
  }

  @Override
  public List<KeyPart> ranges() {
    sorted();
    return ranges;
  }

  @Override
  public Cursor open(List<KeyPart> parts) {
    return TaskScope.own(task, sorted().open(parts));
  }

  private RowSorter sorted() {
    if (sorter == null) {
      long start = System.nanoTime();
      KeyedRows rows = unsorted();
      sorter = new RowSorter(rows.layouts(), rows.sortKey(), sortSpace);
      TaskWorkspace.onCompletion(task, sorter::close);
      ranges = sorter.sort(givenBack != null ? givenBack : rows, input.expectedRows());
      job.rows.add(sorter.size());
      job.time.add(System.nanoTime() - start);
    }
    return sorter;
  }
}
