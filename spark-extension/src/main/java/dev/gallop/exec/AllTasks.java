package dev.gallop.exec;

import dev.gallop.core.vector.ChainedRows;
import dev.gallop.core.vector.RowSource;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;

/** The rows of all tasks of a scan, read one after another by whichever task opens them. */
final class AllTasks implements TaskRows, Serializable {
  private static final long serialVersionUID = 1L;

  private final RDD<TaskRows> tasks;
  private final Partition[] partitions;

  AllTasks(Tasks<TaskRows> scan) {
    this.tasks = scan.flatten((rows, task) -> List.of(rows).iterator());
    this.partitions = tasks.partitions();
  }

  @Override
  public RowSource open() {
    Iterator<Partition> rest = List.of(partitions).iterator();
    return new ChainedRows(
        () -> rest.hasNext() ? tasks.iterator(rest.next(), TaskContext.get()).next().open() : null);
  }
}
