package dev.gallop.exec;

import dev.gallop.GallopSettings;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** Runs the two sides of a join that Spark has clustered by its keys, and that needs no order. */
public final class ClusteredInputs {
  private ClusteredInputs() {}

  /**
   * The tasks of each side. Those of hot keys are split, so the join may report no partitioning.
   */
  public static List<Tasks<TaskRows>> rows(SparkPlan left, SparkPlan right, JoinType type) {
    Divisible<TaskRows> leftUnits = divisible(left);
    Divisible<TaskRows> rightUnits = divisible(right);
    if (leftUnits == null
        || rightUnits == null
        || !leftUnits.shares().equals(rightUnits.shares())) {
      return List.of(Inputs.rows(left), Inputs.rows(right));
    }
    int cores = left.sparkContext().defaultParallelism();
    HotKeys shares =
        HotKeys.split(
            leftUnits, rightUnits, type, cores, GallopSettings.of(left.conf()).minTaskRows());
    return List.of(leftUnits.execute(shares.left()), rightUnits.execute(shares.right()));
  }

  private static @Nullable Divisible<TaskRows> divisible(SparkPlan side) {
    ShuffleRead read = ShuffleRead.of(side);
    return read == null ? null : read.divisible(Function.identity());
  }
}
