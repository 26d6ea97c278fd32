package dev.gallop.datasource.sql;

import java.util.Iterator;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.reflect.ClassTag;

/**
 * Does what {@code mapPartitionsWithIndex} does, without the time that Spark takes to parse a
 * closure's class and to serialize it once more as a test.
 */
public final class StepRdd<A, B> extends RDD<B> {
  private static final long serialVersionUID = 1L;

  private final Scala.PartitionStep<Integer, Iterator<A>, B> step;

  public StepRdd(
      RDD<A> input, ClassTag<B> type, Scala.PartitionStep<Integer, Iterator<A>, B> step) {
    super(input, type);
    this.step = step;
  }

  @Override
  public Partition[] getPartitions() {
    return input().partitions();
  }

  @Override
  public scala.collection.Iterator<B> compute(Partition partition, TaskContext context) {
    return Scala.iterator(
        step.run(partition.index(), Scala.javaIterator(input().iterator(partition, context))));
  }

  /** Not a field, so that a checkpoint can cut the lineage. */
  private RDD<A> input() {
    return firstParent(Scala.anyTag());
  }
}
