package dev.gallop.datasource.sql;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;

/**
 * An RDD with no parent, and one partition for each task in a list. Unlike {@code parallelize}, it
 * ships tasks by Java serialization whatever {@code spark.serializer} is: Kryo cannot read records.
 */
public final class TaskListRdd<K, T> extends RDD<T> {
  private static final long serialVersionUID = 1L;

  /** What each task runs. */
  @FunctionalInterface
  public interface Body<K, T> extends Serializable {
    Iterator<T> run(K task, TaskContext context);
  }

  private record Task(int index, Object task) implements Partition {}

  private final transient List<K> tasks;
  private final Class<K> taskType;
  private final Body<K, T> body;

  public TaskListRdd(SparkContext context, List<K> tasks, Class<K> taskType, Body<K, T> body) {
    super(context, Scala.seq(List.of()), Scala.anyTag());
    this.tasks = tasks;
    this.taskType = taskType;
    this.body = body;
  }

  @Override
  public Partition[] getPartitions() {
    return IntStream.range(0, tasks.size())
        .mapToObj(index -> new Task(index, tasks.get(index)))
        .toArray(Partition[]::new);
  }

  @Override
  public scala.collection.Iterator<T> compute(Partition partition, TaskContext context) {
    return Scala.iterator(body.run(taskType.cast(((Task) partition).task), context));
  }
}
