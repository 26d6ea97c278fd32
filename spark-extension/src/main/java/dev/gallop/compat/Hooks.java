package dev.gallop.compat;

import dev.gallop.datasource.sql.Scala;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/**
 * Spark's extension points, through which nothing of Gallop's is built unless it fits this Spark.
 * Spark calls the builders for a session's first query, and only then is the verdict waited for.
 */
public final class Hooks {
  private final SparkSessionExtensions extensions;

  public Hooks(SparkSessionExtensions extensions) {
    this.extensions = extensions;
  }

  public void injectParser(UnaryOperator<ParserInterface> wrap) {
    extensions.injectParser((session, parser) -> isOn() ? wrap.apply(parser) : parser);
  }

  public void injectResolutionRule(Function<SparkSession, Rule<LogicalPlan>> builder) {
    extensions.injectResolutionRule(gated(builder));
  }

  public void injectPostHocResolutionRule(Function<SparkSession, Rule<LogicalPlan>> builder) {
    extensions.injectPostHocResolutionRule(gated(builder));
  }

  public void injectPlanNormalizationRule(Function<SparkSession, Rule<LogicalPlan>> builder) {
    extensions.injectPlanNormalizationRule(gated(builder));
  }

  public void injectOptimizerRule(Function<SparkSession, Rule<LogicalPlan>> builder) {
    extensions.injectOptimizerRule(gated(builder));
  }

  public void injectQueryStagePrepRule(Function<SparkSession, Rule<SparkPlan>> builder) {
    extensions.injectQueryStagePrepRule(gated(builder));
  }

  public void injectColumnar(Function<SparkSession, ColumnarRule> builder) {
    extensions.injectColumnar(session -> isOn() ? builder.apply(session) : new ColumnarRule());
  }

  public void injectPlannerStrategy(Function<SparkSession, SparkStrategy> builder) {
    Seq<SparkPlan> none = Scala.seq(List.of());
    extensions.injectPlannerStrategy(session ->
        new Strategy(isOn() ? withFallback(builder.apply(session), none) : plan -> none));
  }

  public void injectTableFunction(
      String name, Class<?> home, Function<List<Expression>, LogicalPlan> call) {
    extensions.injectTableFunction(
        new Tuple3<>(
            FunctionIdentifier.apply(name),
            new ExpressionInfo(home.getName(), name),
            arguments -> {
              Compatibility.require();
              return call.apply(Scala.list(arguments));
            }));
  }

  /** Runs before a session's first query, and perhaps again later. */
  public void onSession(Consumer<SparkSession> action) {
    extensions.injectCheckRule(session -> {
      if (isOn()) {
        action.accept(session);
      }
      return plan -> BoxedUnit.UNIT;
    });
  }

  private static boolean isOn() {
    return Compatibility.refusal() == null;
  }

  private static <T extends TreeNode<?>> Function1<SparkSession, Rule<T>> gated(
      Function<SparkSession, Rule<T>> builder) {
    return session -> isOn() ? builder.apply(session) : new IdleRule<>();
  }

  private static Function<LogicalPlan, Seq<SparkPlan>> withFallback(
      SparkStrategy strategy, Seq<SparkPlan> none) {
    return plan -> Fallback.unlessUnlinked(() -> strategy.apply(plan).toList(), none);
  }

  private static final class IdleRule<T extends TreeNode<?>> extends Rule<T> {
    @Override
    public T apply(T plan) {
      return plan;
    }
  }

  private static final class Strategy extends SparkStrategy {
    private final Function<LogicalPlan, Seq<SparkPlan>> planner;

    Strategy(Function<LogicalPlan, Seq<SparkPlan>> planner) {
      this.planner = planner;
    }

    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      return planner.apply(plan);
    }
  }
}
