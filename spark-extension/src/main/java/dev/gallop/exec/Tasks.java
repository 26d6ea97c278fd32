package dev.gallop.exec;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.StepRdd;
import dev.gallop.datasource.sql.TaskListRdd;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.util.Utils;
import scala.reflect.ClassTag;

/**
 * One object for each task of a stage, made in that task. Gallop's operators hand each other these
 * rather than batches, which could carry neither a seek nor a payload that is not yet read.
 */
public final class Tasks<T> {
  /** Runs in a task. */
  @FunctionalInterface
  public interface Step<A, B> extends Serializable {
    B run(A input, TaskContext context);
  }

  /** Runs in a task. */
  @FunctionalInterface
  public interface Pairing<A, B, C> extends Serializable {
    C run(A first, B second, TaskContext context);
  }

  /**
   * Steps are composed, since each RDD costs the driver a walk of its stack, and each task more.
   */
  private record Chain<A, T>(RDD<A> rdd, Step<Iterator<A>, T> steps) {
    <U> Chain<A, U> then(Step<T, U> next) {
      Step<Iterator<A>, T> before = steps;
      return new Chain<>(rdd, (items, task) -> next.run(before.run(items, task), task));
    }

    <B, C, U> RDD<U> zip(Chain<B, C> other, Pairing<T, C, U> pairing) {
      Step<Iterator<A>, T> own = steps;
      Step<Iterator<B>, C> others = other.steps;
      return Scala.zipPartitions(
          rdd,
          other.rdd,
          (first, second) -> {
            TaskContext task = TaskContext.get();
            return List.of(pairing.run(own.run(first, task), others.run(second, task), task))
                .iterator();
          });
    }

    <U> RDD<U> flatten(ClassTag<U> type, Step<T, Iterator<U>> last) {
      Step<Iterator<A>, Iterator<U>> all = then(last).steps;
      return new StepRdd<>(rdd, type, (index, items) -> all.run(items, TaskContext.get()));
    }
  }

  private final Chain<?, T> chain;

  private Tasks(Chain<?, T> chain) {
    this.chain = chain;
  }

  /** A task for each item, which is sent to it. */
  public static <K, T> Tasks<T> of(
      SparkContext context, List<K> items, Class<K> type, Step<K, T> step) {
    return ofSingles(
        new TaskListRdd<>(
            context, items, type, (item, task) -> List.of(step.run(item, task)).iterator()));
  }

  /** A task for each partition. */
  public static <A, T> Tasks<T> over(RDD<A> input, Step<Iterator<A>, T> step) {
    return new Tasks<>(new Chain<>(input, step));
  }

  /** A task for each partition, which knows its number. */
  static <A, T> Tasks<T> overIndexed(RDD<A> input, Pairing<Integer, Iterator<A>, T> step) {
    return ofSingles(
        new StepRdd<A, T>(
            input,
            Scala.anyTag(),
            (index, items) -> List.of(step.run(index, items, TaskContext.get())).iterator()));
  }

  private static <T> Tasks<T> ofSingles(RDD<T> singles) {
    return over(singles, (items, task) -> items.next());
  }

  public int count() {
    return chain.rdd.getNumPartitions();
  }

  public <U> Tasks<U> map(Step<T, U> step) {
    return new Tasks<>(chain.then(step));
  }

  /** Pairs tasks by position. There must be as many of each. */
  public <B, U> Tasks<U> zip(Tasks<B> others, Pairing<T, B, U> pairing) {
    return ofSingles(chain.zip(others.chain, pairing));
  }

  /** For elements that are never put in an array. */
  public <U> RDD<U> flatten(Step<T, Iterator<U>> step) {
    return chain.flatten(Scala.anyTag(), step);
  }

  public <U> RDD<U> flatten(Class<U> type, Step<T, Iterator<U>> step) {
    return chain.flatten(Scala.classTag(type), step);
  }

  /**
   * Runs the tasks. Results travel as bytes, because the user's serializer may not know their
   * classes.
   */
  public <U extends Serializable> List<U> collect(Step<T, U> step) {
    RDD<byte[]> results =
        flatten(
            byte[].class,
            (item, task) -> List.of(Utils.serialize(step.run(item, task))).iterator());
    ClassLoader loader = Tasks.class.getClassLoader();
    return results.toJavaRDD().collect().stream()
        .map(bytes -> Utils.<U>deserialize(bytes, loader))
        .toList();
  }
}
