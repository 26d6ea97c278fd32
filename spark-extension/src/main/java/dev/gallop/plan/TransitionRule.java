package dev.gallop.plan;

import dev.gallop.exec.GallopExchangeExec;
import dev.gallop.exec.GallopExec;
import dev.gallop.exec.GallopRowsExec;
import dev.gallop.exec.ShuffleRead;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;

/** Corrects the conversions between rows and batches that Spark puts around Gallop's operators. */
public final class TransitionRule extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    // They take rows and batches alike, and Spark's conversion to batches fails on user-defined
    // types.
    boolean takesEither = plan instanceof GallopRowsExec || plan instanceof GallopExchangeExec;
    if (plan instanceof ColumnarToRowExec conversion && needsRows(conversion.child())) {
      return apply(asRows(conversion.child()));
    }
    return plan.mapChildren(child -> apply(takesEither ? direct(child) : child));
  }

  private static SparkPlan direct(SparkPlan input) {
    SparkPlan below =
        input instanceof RowToColumnarExec || input instanceof ColumnarToRowExec
            ? input.children().head()
            : input;
    return below.supportsColumnar() && needsRows(below) ? asRows(below) : below;
  }

  /**
   * On Spark 4.1.2, a union of batches reports its children's partitioning, but only concatenates.
   */
  private static boolean needsRows(SparkPlan plan) {
    return plan instanceof UnionExec
        && (!(plan.outputPartitioning() instanceof UnknownPartitioning)
            || plan.children().exists(child -> needsRows(child)))
        && plan.exists(node -> node instanceof GallopExec || ShuffleRead.of(node) != null);
  }

  private static SparkPlan asRows(SparkPlan batches) {
    return batches instanceof UnionExec
        ? batches.mapChildren(TransitionRule::asRows)
        : new ColumnarToRowExec(batches);
  }
}
