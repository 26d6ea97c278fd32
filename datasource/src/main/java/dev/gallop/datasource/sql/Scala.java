package dev.gallop.datasource.sql;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ZippedPartitionsRDD2;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.Option;
import scala.Tuple2;
import scala.collection.JavaConverters;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/** All conversions between Java and Scala, in forms that Scala 2.12 and 2.13 share. */
@SuppressWarnings({"deprecation", "unchecked"})
public final class Scala {
  private Scala() {}

  public static <T> Seq<T> seq(List<? extends T> list) {
    return JavaConverters.asScalaBuffer(new ArrayList<T>(list)).toList();
  }

  public static <T> List<T> list(scala.collection.Iterable<? extends T> items) {
    return new ArrayList<>(JavaConverters.asJavaCollection(items));
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> map) {
    scala.collection.immutable.Map<K, V> result = scala.collection.immutable.Map$.MODULE$.empty();
    for (Map.Entry<K, V> entry : map.entrySet()) {
      result = result.$plus(new Tuple2<>(entry.getKey(), entry.getValue()));
    }
    return result;
  }

  public static <K, V> Map<K, V> javaMap(scala.collection.Map<K, V> map) {
    return JavaConverters.mapAsJavaMap(map);
  }

  public static <T> scala.collection.Iterator<T> iterator(Iterator<T> iterator) {
    return JavaConverters.asScalaIterator(iterator);
  }

  public static <T> Iterator<T> javaIterator(scala.collection.Iterator<T> iterator) {
    return JavaConverters.asJavaIterator(iterator);
  }

  public static <T> Option<T> option(@Nullable T value) {
    return Option.apply(value);
  }

  public static <T> @Nullable T orNull(Option<T> option) {
    return option.isDefined() ? option.get() : null;
  }

  public static <T> ClassTag<T> classTag(Class<T> type) {
    return ClassTag$.MODULE$.apply(type);
  }

  /** Replaces, from the top down, each part of an expression for which the rule has a value. */
  public static Expression rewrite(
      Expression expression, Function<Expression, @Nullable Expression> rule) {
    Expression replacement = rule.apply(expression);
    return replacement != null
        ? replacement
        : expression.mapChildren(child -> rewrite(child, rule));
  }

  /** The parts of an expression that are of a type, from the top down. */
  public static <T> List<T> find(Expression expression, Class<T> type) {
    List<T> found = new ArrayList<>();
    if (type.isInstance(expression)) {
      found.add(type.cast(expression));
    }
    Scala.<Expression>list(expression.children()).forEach(child -> found.addAll(find(child, type)));
    return found;
  }

  /** For an RDD whose elements are never put in an array. */
  public static <T> ClassTag<T> anyTag() {
    return (ClassTag<T>) ClassTag$.MODULE$.AnyRef();
  }

  /** Runs in a task. */
  public interface PartitionStep<A, B, C> extends Serializable {
    Iterator<C> run(A first, B second);
  }

  public static <A, B, C> RDD<C> zipPartitions(
      RDD<A> first, RDD<B> second, PartitionStep<Iterator<A>, Iterator<B>, C> step) {
    return new ZippedPartitionsRDD2<>(
        first.context(),
        (Function2<
                    scala.collection.Iterator<A>,
                    scala.collection.Iterator<B>,
                    scala.collection.Iterator<C>>
                & Serializable)
            (a, b) -> iterator(step.run(javaIterator(a), javaIterator(b))),
        first,
        second,
        false,
        anyTag(),
        anyTag(),
        anyTag());
  }
}
