package dev.gallop.plan;

import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.sql.Evaluator;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkOutput;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.optimizer.JoinSelectionHelper;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;

/** The joins that Gallop could run in place, but that the user or Spark has a better plan for. */
public final class CostRules {
  /**
   * A broadcast of less than this costs next to nothing. Above it, building the hash table takes
   * longer than a merge does.
   */
  private static final long TINY_BYTES = 1 << 20;

  /** From this size on, Gallop's reader and its seeks save more than a broadcast would. */
  private static final long LARGE_BYTES = 2 << 20;

  /** A task of this size is short, however the others compare. */
  private static final long SHORT_TASK_BYTES = 32 << 20;

  /** The splitters of the side that stays say little of a side that is this many times its size. */
  private static final double MAX_MOVED_RATIO = 4;

  /**
   * Gallop reads a row many times faster than Spark shuffles and sorts one, so it can lose some.
   */
  private static final double MAX_IMBALANCE = 4;

  /** A core reads this many rows sooner than Spark runs an extra stage. */
  private static final long NEGLIGIBLE_ROWS = 4_000_000;

  /** With more than this share of a side's zones open at a time, the merge is a full sort. */
  private static final double MAX_OPEN_SHARE = 0.25;

  private static final int FEW_ZONES = 8;

  private final SQLConf conf;
  private final JoinSelectionHelper spark;

  public CostRules(SparkSession session) {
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

  /** What can be said against a broadcast before any file is read. */
  void checkBroadcasts(Join join, Candidate left, Candidate right) throws CannotTake {
    for (Candidate built : broadcastSides(join, left, right)) {
      Candidate other = built.isLeft() ? right : left;
      if (built.plan().stats().sizeInBytes().toDouble() <= TINY_BYTES && !seeksWin(other, built)) {
        throw new CannotTake("the " + built.side() + " side is tiny, and best broadcast");
      }
      if (other.scans().stream()
          .flatMap(scan -> scan.input().partitionFilters().stream())
          .anyMatch(Expressions::hasSubquery)) {
        throw new CannotTake(
            "a broadcast of the " + built.side() + " side prunes the other's partitions");
      }
      if ((built.input() == null || other.input() == null) && !seeksWin(other, built)) {
        throw new CannotTake("the " + built.side() + " side is small, and best broadcast");
      }
    }
  }

  /** Whether to keep one side in place and move the other. */
  boolean favoursMoving(Join join, Candidate left, Candidate right, Candidate staying) {
    Candidate moving = staying.isLeft() ? right : left;
    List<Candidate> built = broadcastSides(join, left, right);
    if (!built.isEmpty()) {
      return built.size() == 1
          && built.get(0).isLeft() == moving.isLeft()
          && seeksWin(staying, moving);
    }
    return moving.bytes() <= MAX_MOVED_RATIO * staying.bytes();
  }

  public static boolean mergesAsFullSort(Zones zones) {
    return zones.overlap() > Math.max(FEW_ZONES, MAX_OPEN_SHARE * zones.size());
  }

  /** Takes a side that is ordered by only some of the keys. Those must divide it. */
  void checkPrefix(Zones zones) throws CannotTake {
    if (mergesAsFullSort(zones)) {
      throw new CannotTake(
          "the files are in order only of keys that hardly vary",
          "Write the tables with ORDER BY all of the join's keys to join them in place");
    }
  }

  /** Takes a table's zones. Sorted files that overlap each have only one open at a time. */
  void checkLateness(Zones zones, int files) throws CannotTake {
    if (zones.overlap() > Math.max(FEW_ZONES * files, zones.size() / 2)) {
      throw new CannotTake(
          "some rows of its files come so late that merging them would be a full sort",
          "Rewriting the tables with ORDER BY the join key removes overlap");
    }
  }

  /** Takes the bytes of each task. Pairing saves about half of the work of a shuffled join. */
  void checkDirectories(LongSummaryStatistics tasks, int cores) throws CannotTake {
    if (tasks.getMax() > Math.max(SHORT_TASK_BYTES, 2 * tasks.getSum() / cores)) {
      throw new CannotTake(
          "its partition directories are too few, or too uneven, to keep the cores busy");
    }
  }

  /** Takes the rows that the busiest core would read, and those of all tables. */
  public void checkBalance(double busiestCore, long rows, int cores) throws CannotTake {
    if (busiestCore > Math.max(NEGLIGIBLE_ROWS, MAX_IMBALANCE * rows / cores)) {
      throw new CannotTake(
          "the files overlap, or one key dominates, so much that a few tasks would read most rows",
          "Rewriting the tables with ORDER BY the join key removes overlap");
    }
  }

  private List<Candidate> broadcastSides(Join join, Candidate left, Candidate right) {
    if (spark.hintToSortMergeJoin(join.hint())) {
      return List.of();
    }
    return Stream.of(left, right)
        .filter(side ->
            side.isLeft()
                ? spark.canBuildBroadcastLeft(join.joinType())
                : spark.canBuildBroadcastRight(join.joinType()))
        .filter(side -> spark.canBroadcastBySize(side.plan(), conf))
        .toList();
  }

  /**
   * A broadcast would keep the large side's buckets for whatever comes next, and compute a costly
   * key only once.
   */
  private static boolean seeksWin(Candidate large, Candidate small) {
    return large.input() instanceof InPlaceInput.Scan scan
        && scan.input().relation().buckets() == null
        && scan.boundKeys().stream().allMatch(Evaluator::isVectorized)
        && isFlat(large.plan())
        && isFlat(small.plan())
        && large.bytes() >= LARGE_BYTES;
  }

  private static boolean isFlat(LogicalPlan plan) {
    return SparkOutput.areFlat(Expressions.types(Scala.<Attribute>list(plan.output())));
  }
}
