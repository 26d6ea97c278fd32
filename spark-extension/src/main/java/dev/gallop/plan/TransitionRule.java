package dev.gallop.plan;

import dev.gallop.exec.GallopExchangeExec;
import dev.gallop.exec.GallopRowsExec;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Removes the conversions that Spark puts below Gallop's operators, which take rows and batches
 * alike. Spark's conversion to batches also fails on user-defined types.
 */
public final class TransitionRule extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    boolean takesEither = plan instanceof GallopRowsExec || plan instanceof GallopExchangeExec;
    return plan.mapChildren(
        child ->
            apply(
                takesEither
                        && (child instanceof RowToColumnarExec
                            || child instanceof ColumnarToRowExec)
                    ? child.children().head()
                    : child));
  }
}
