package dev.gallop.exec;

import dev.gallop.datasource.scan.ScanTask;
import dev.gallop.datasource.sql.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.Iterator;

/** The tasks of a merge join. It has no parent: each task reads both sides. */
final class JoinRdd<T> extends RDD<T> {
  private static final long serialVersionUID = 1L;

  /** Rows or batches. */
  interface Format<T> extends Serializable {
    java.util.Iterator<T> of(JoinOutput output);
  }

  /** Both sides' zones in one range of keys. */
  record Task(int index, ScanTask left, ScanTask right) implements Partition {}

  private final JoinJob job;
  private final transient List<Task> tasks;
  private final Format<T> format;

  JoinRdd(SparkContext context, JoinJob job, List<Task> tasks, Format<T> format, Class<T> type) {
    super(context, Scala.seq(List.of()), Scala.classTag(type));
    this.job = job;
    this.tasks = tasks;
    this.format = format;
  }

  @Override
  public Partition[] getPartitions() {
    return tasks.toArray(Partition[]::new);
  }

  @Override
  public Iterator<T> compute(Partition partition, TaskContext context) {
    return Scala.iterator(format.of(job.open((Task) partition, context)));
  }
}
