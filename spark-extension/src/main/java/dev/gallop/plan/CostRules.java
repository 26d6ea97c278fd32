package dev.gallop.plan;

import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.sql.Expressions;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.optimizer.JoinSelectionHelper;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;

/** The joins that Gallop could run, but that the user or Spark has a better plan for. */
final class CostRules {
  /**
   * A broadcast of less than this costs next to nothing. Above it, building the hash table takes
   * longer than a merge does.
   */
  private static final long TINY_BYTES = 1 << 20;

  /**
   * Gallop reads a row many times faster than Spark shuffles and sorts one, so it can lose some.
   */
  private static final double MAX_IMBALANCE = 4;

  /** A core reads this many rows sooner than Spark runs an extra stage. */
  private static final long NEGLIGIBLE_ROWS = 4_000_000;

  /** With more than this share of a side's zones open at a time, the merge is a full sort. */
  private static final double MAX_PREFIX_SHARE = 0.25;

  private static final int FEW_ZONES = 8;

  private final SQLConf conf;
  private final JoinSelectionHelper spark;

  CostRules(SparkSession session) {
    this.conf = session.sessionState().conf();
    this.spark = session.sessionState().planner().JoinSelection();
  }

  /** Hints are followed in every mode. */
  void checkHints(Join join) throws CannotTake {
    JoinHint hint = join.hint();
    if (spark.hintToBroadcastLeft(hint)
        || spark.hintToBroadcastRight(hint)
        || spark.hintToShuffleHashJoinLeft(hint)
        || spark.hintToShuffleHashJoinRight(hint)
        || spark.hintToShuffleReplicateNL(hint)) {
      throw new CannotTake(
          "a hint asks for another strategy", "Remove the hint to let Gallop choose");
    }
  }

  void checkSparksPlan(Join join, ScanInput left, ScanInput right) throws CannotTake {
    if (!spark.hintToSortMergeJoin(join.hint())) {
      if (spark.canBuildBroadcastLeft(join.joinType())) {
        checkBroadcast(join.left(), left, right);
      }
      if (spark.canBuildBroadcastRight(join.joinType())) {
        checkBroadcast(join.right(), right, left);
      }
    }
    if (conf.bucketingEnabled() && (left.relation().bucketed() || right.relation().bucketed())) {
      throw new CannotTake("a side is bucketed, and Spark can keep that partitioning");
    }
  }

  /** Takes a side that is ordered by only some of the keys. Those must divide it. */
  void checkPrefix(Zones zones) throws CannotTake {
    if (zones.overlap() > Math.max(FEW_ZONES, MAX_PREFIX_SHARE * zones.size())) {
      throw new CannotTake(
          "the files are in order only of keys that hardly vary",
          "Write the tables with ORDER BY all of the join's keys to join them in place");
    }
  }

  void checkBalance(Division division, long rows, int cores) throws CannotTake {
    if (division.longestShare(cores) > Math.max(NEGLIGIBLE_ROWS, MAX_IMBALANCE * rows / cores)) {
      throw new CannotTake(
          "the files overlap, or one key dominates, so much that a few tasks would read most rows",
          "Rewriting the tables with ORDER BY the join key removes overlap");
    }
  }

  private void checkBroadcast(LogicalPlan plan, ScanInput built, ScanInput other)
      throws CannotTake {
    if (!spark.canBroadcastBySize(plan, conf)) {
      return;
    }
    if (plan.stats().sizeInBytes().toLong() <= TINY_BYTES) {
      throw new CannotTake("the " + built.side() + " side is tiny, and best broadcast");
    }
    if (other.partitionFilters().stream().anyMatch(Expressions::hasSubquery)) {
      throw new CannotTake(
          "a broadcast of the " + built.side() + " side prunes the other's partitions");
    }
  }
}
