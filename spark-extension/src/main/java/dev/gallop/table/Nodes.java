package dev.gallop.table;

import dev.gallop.datasource.sql.Scala;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.Product;

/**
 * Reads and replaces the arguments of Spark's case classes, whose constructors differ by version.
 */
public final class Nodes {
  private Nodes() {}

  /** The node's first argument of a type. */
  static <T> T argument(Product node, Class<T> type) {
    return type.cast(arguments(node).filter(type::isInstance).findFirst().orElseThrow());
  }

  static boolean has(Product node, Predicate<Object> argument) {
    return arguments(node).anyMatch(argument);
  }

  static LogicalPlan replacing(LogicalPlan node, Object argument, Object replacement) {
    return node.makeCopy(replaced(node, argument, replacement));
  }

  public static SparkPlan replacing(SparkPlan node, Object argument, Object replacement) {
    return node.makeCopy(replaced(node, argument, replacement));
  }

  /** The same for a case class that is no node. */
  static Product replacing(Product value, Object argument, Object replacement) {
    try {
      return ConstructorUtils.invokeConstructor(
          value.getClass(), replaced(value, argument, replacement));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot copy a " + value.getClass().getName(), e);
    }
  }

  /** A rule that leaves alone the nodes for which a function has no value. */
  static PartialFunction<LogicalPlan, LogicalPlan> rule(
      Function<LogicalPlan, @Nullable LogicalPlan> rewrite) {
    return scala.Function.unlift(node -> Scala.option(rewrite.apply(node)));
  }

  @SuppressWarnings("ReferenceEquality")
  private static Object[] replaced(Product node, Object argument, Object replacement) {
    return arguments(node).map(each -> each == argument ? replacement : each).toArray();
  }

  private static Stream<Object> arguments(Product node) {
    return IntStream.range(0, node.productArity()).mapToObj(node::productElement);
  }
}
