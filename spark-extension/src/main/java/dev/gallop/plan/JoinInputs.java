package dev.gallop.plan;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.exec.GallopExchangeExec;
import dev.gallop.exec.GallopExec;
import dev.gallop.exec.GallopJoinExec;
import dev.gallop.exec.GallopRoutedExchangeExec;
import dev.gallop.exec.GallopSortExec;
import dev.gallop.exec.InputOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Gives Gallop's joins columnar exchanges, Gallop's reader and the sorts that they need. */
final class JoinInputs {
  /** More cells would make blocks too short, and the buffer that they are cut from too large. */
  private static final int CELLS = 512;

  /** The canonical forms of the exchanges that were replaced. */
  private final Set<SparkPlan> replaced = new HashSet<>();

  /** Returns any other node as it is. Doing this twice changes nothing. */
  SparkPlan complete(SparkPlan plan) {
    if (!(plan instanceof GallopJoinExec join)) {
      return plan;
    }
    List<SparkPlan> children = new ArrayList<>();
    for (SparkPlan child : Scala.<SparkPlan>list(join.children())) {
      InputOrder order = join.orderOf(children.size());
      SparkPlan input = columnar(child);
      children.add(
          order == null || hasOrder(input, order) ? input : GallopSortExec.of(order, input));
    }
    return join.withNewChildren(Scala.seq(children));
  }

  /** Replaces the exchanges that equal one that was replaced, so that Spark still reuses them. */
  SparkPlan replaceTwins(SparkPlan plan) {
    if (replaced.isEmpty()) {
      return plan;
    }
    return plan instanceof ShuffleExchangeExec && replaced.contains(plan.canonicalized())
        ? columnar(plan)
        : plan.mapChildren(this::replaceTwins);
  }

  private SparkPlan columnar(SparkPlan plan) {
    if (plan instanceof ShuffleExchangeExec exchange
        && exchange.outputPartitioning() instanceof HashPartitioning
        && exchange.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$) {
      replaced.add(plan.canonicalized());
      int partitions = exchange.outputPartitioning().numPartitions();
      SparkPlan own =
          new GallopExchangeExec(
              exchange.outputPartitioning(),
              Scala.option(null),
              exchange.shuffleOrigin(),
              Math.max(1, CELLS / partitions) * partitions,
              OwnReader.belowExchange(exchange.child()));
      own.copyTagsFrom(plan);
      return own;
    }
    if (plan instanceof GallopExchangeExec || plan instanceof GallopRoutedExchangeExec) {
      return plan.mapChildren(child -> columnar(OwnReader.belowExchange(child)));
    }
    return plan instanceof GallopSortExec ? plan.mapChildren(this::columnar) : OwnReader.of(plan);
  }

  /** A table's {@code SORTED BY} is never believed. */
  private static boolean hasOrder(SparkPlan input, InputOrder order) {
    return order.isReportedBy(input) && !ordersByClaim(input);
  }

  private static boolean ordersByClaim(SparkPlan plan) {
    if (plan instanceof GallopExec || plan instanceof SortExec || plan.outputOrdering().isEmpty()) {
      return false;
    }
    return plan instanceof FileSourceScanExec
        || Scala.<SparkPlan>list(plan.children()).stream().anyMatch(JoinInputs::ordersByClaim);
  }
}
