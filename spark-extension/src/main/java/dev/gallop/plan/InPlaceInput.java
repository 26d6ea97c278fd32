package dev.gallop.plan;

import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.exec.GallopUnionExec;
import dev.gallop.exec.InputOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.planning.PhysicalOperation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A side of a join whose rows can stay in the tasks that read them: scans, and whatever above them
 * works within one value of the join's keys. Keys are over the plan's output, in the order of the
 * outermost join's.
 */
sealed interface InPlaceInput {
  /** What the planner decided for all of a join's inputs. */
  interface Assembly {
    /** Some keys, most significant first. */
    <T> List<T> inOrder(List<T> keys);

    Partitioning partitioning(List<Expression> keys);

    SparkPlan scan(Scan scan);

    SparkPlan join(Chain chain, SparkPlan left, SparkPlan right);
  }

  List<Scan> scans();

  default List<Chain> chains() {
    return List.of();
  }

  SparkPlan toPhysical(Assembly assembly);

  /** Takes the order that the nearest join above wants, over the plan's output. */
  static InPlaceInput of(LogicalPlan plan, InputOrder order, String side, SparkSession session)
      throws CannotTake {
    LogicalPlan below = PhysicalOperation.unapply(plan).get()._3();
    if (below.children().isEmpty()) {
      return scan(plan, order, side);
    }
    LogicalPlan child = plan.children().head();
    if (plan instanceof Join join) {
      return Chain.of(join, Scala.list(join.output()), order.keys(), side, session);
    } else if (plan instanceof Union union) {
      return Merge.of(union, order, side);
    } else if (plan instanceof Project project && project.deterministic()) {
      List<NamedExpression> columns = Scala.list(project.projectList());
      if (child instanceof Join join && columns.stream().allMatch(Attribute.class::isInstance)) {
        return Chain.of(join, Scala.list(project.output()), order.keys(), side, session);
      }
      return new BySpark(plan, of(child, order.over(columns), side, session));
    } else if (plan instanceof Aggregate aggregate) {
      InputOrder grouped = order.over(Scala.list(aggregate.aggregateExpressions()));
      checkGroups(plan, aggregate.groupingExpressions(), grouped.keys(), side);
      return new BySpark(plan, of(child, grouped, side, session));
    } else if (plan instanceof Window window) {
      checkGroups(plan, window.partitionSpec(), order.keys(), side);
    } else if (plan instanceof WindowGroupLimit limit) {
      checkGroups(plan, limit.partitionSpec(), order.keys(), side);
    } else if (!(plan instanceof Filter && plan.deterministic())) {
      throw notInPlace(plan, side);
    }
    return new BySpark(plan, of(child, order, side, session));
  }

  private static Scan scan(LogicalPlan plan, InputOrder order, String side) throws CannotTake {
    ScanInput input = ScanInput.of(plan, side);
    List<Expression> bound = new ArrayList<>();
    for (Expression key : order.keys()) {
      bound.add(input.bindKey(key));
    }
    return new Scan(plan, input, order, bound);
  }

  /** Spark must find its groups whole in the scans' tasks, or it would put an exchange between. */
  private static void checkGroups(
      LogicalPlan plan, scala.collection.Seq<Expression> groups, List<Expression> keys, String side)
      throws CannotTake {
    List<Expression> all = Scala.list(groups);
    boolean isWhole =
        keys.stream()
            .allMatch(key ->
                key instanceof Attribute
                    && !Expressions.isFloating(key.dataType())
                    && all.stream().anyMatch(key::semanticEquals));
    if (!isWhole
        || Boolean.parseBoolean(
            plan.conf().getConfString(SQLConf.REQUIRE_ALL_CLUSTER_KEYS_FOR_DISTRIBUTION().key()))) {
      throw notInPlace(plan, side);
    }
  }

  private static CannotTake notInPlace(LogicalPlan plan, String side) {
    return new CannotTake(
        "the " + side + " side is not a scan of Parquet files, but " + plan.nodeName());
  }

  /** A table with its filters and projections. The bound keys are over the table's columns. */
  record Scan(LogicalPlan plan, ScanInput input, InputOrder order, List<Expression> boundKeys)
      implements InPlaceInput {
    @Override
    public List<Scan> scans() {
      return List.of(this);
    }

    @Override
    public SparkPlan toPhysical(Assembly assembly) {
      return assembly.scan(this);
    }
  }

  /** A join on the same keys. */
  record Chain(EquiJoin join, List<Attribute> output, InPlaceInput left, InPlaceInput right)
      implements InPlaceInput {
    static Chain of(
        Join logical,
        List<Attribute> output,
        List<Expression> keys,
        String side,
        SparkSession session)
        throws CannotTake {
      EquiJoin join;
      try {
        join = EquiJoin.of(logical).inOrderOf(keys);
        new CostRules(session).checkHints(logical);
      } catch (CannotTake e) {
        throw new CannotTake(
            "the " + side + " side is a join that does not keep the order of these keys");
      }
      return new Chain(
          join,
          output,
          InPlaceInput.of(logical.left(), join.orderOf(0), side, session),
          InPlaceInput.of(logical.right(), join.orderOf(1), side, session));
    }

    @Override
    public List<Scan> scans() {
      return Stream.concat(left.scans().stream(), right.scans().stream()).toList();
    }

    @Override
    public List<Chain> chains() {
      return Stream.of(left.chains(), right.chains(), List.of(this)).flatMap(List::stream).toList();
    }

    @Override
    public SparkPlan toPhysical(Assembly assembly) {
      return assembly.join(this, left.toPhysical(assembly), right.toPhysical(assembly));
    }
  }

  /** A {@code UNION ALL} of scans. */
  record Merge(Union union, List<Expression> keys, List<Scan> scans) implements InPlaceInput {
    static Merge of(Union union, InputOrder order, String side) throws CannotTake {
      List<Expression> positional =
          Expressions.bindAll(order.keys(), Scala.<Attribute>list(union.output()));
      List<Scan> scans = new ArrayList<>();
      for (LogicalPlan child : Scala.<LogicalPlan>list(union.children())) {
        List<Attribute> columns = Scala.list(child.output());
        List<Expression> keys =
            positional.stream()
                .map(key ->
                    Scala.rewrite(
                        key,
                        part ->
                            part instanceof BoundReference column
                                ? columns.get(column.ordinal())
                                : null))
                .toList();
        scans.add(scan(child, new InputOrder(keys, order.nulls(), order.keepsNulls()), side));
      }
      return new Merge(union, order.keys(), scans);
    }

    @Override
    public SparkPlan toPhysical(Assembly assembly) {
      return new GallopUnionExec(
          Scala.seq(Scala.list(union.output())),
          Scala.seq(assembly.inOrder(keys)),
          assembly.partitioning(keys),
          Scala.seq(scans.stream().map(assembly::scan).toList()));
    }
  }

  /** An operator that Spark plans, over a child that is planned already. */
  record BySpark(LogicalPlan operator, InPlaceInput child) implements InPlaceInput {
    @Override
    public List<Scan> scans() {
      return child.scans();
    }

    @Override
    public List<Chain> chains() {
      return child.chains();
    }

    @Override
    public SparkPlan toPhysical(Assembly assembly) {
      SparkPlan planned = child.toPhysical(assembly);
      return new PlanLater(
          operator.mapChildren(logical -> new LogicalQueryStage(logical, planned)));
    }
  }
}
