package dev.gallop.asof.plan;

import dev.gallop.GallopSettings;
import dev.gallop.asof.exec.Arrangement;
import dev.gallop.asof.exec.GallopAsOfJoinExec;
import dev.gallop.asof.logical.GallopAsOf;
import dev.gallop.core.asof.Direction;
import dev.gallop.core.key.KeyPrefix;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import dev.gallop.exec.GallopExchangeExec;
import dev.gallop.exec.Incidental;
import dev.gallop.exec.InputOrder;
import dev.gallop.exec.RangeCuts;
import dev.gallop.exec.ScanPlan;
import dev.gallop.plan.Buckets;
import dev.gallop.plan.Division;
import dev.gallop.plan.KeyOrder;
import dev.gallop.plan.PlannedJoin;
import dev.gallop.plan.Sides;
import dev.gallop.plan.SurveyedSide;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * An as-of join cut into tasks over its files. The lists have an entry for the left side and one
 * for the right, or only the latter if the left side moves to the right side's tasks.
 */
record InPlaceAsOf(
    GallopAsOf planned,
    Tolerances conditions,
    List<AsOfTable> tables,
    List<SurveyedSide> sides,
    KeyOrder order,
    Division division,
    @Nullable Buckets buckets)
    implements PlannedJoin {

  /** Whether the rows are in order of group and time, rather than of time alone. */
  boolean isByGroup() {
    return order.keys().size() > planned.byCount();
  }

  @Override
  public Decision.Outcome outcome() {
    String keys =
        inOrder(planned.rightKeys()).stream().map(Sides::sql).collect(Collectors.joining(", "));
    String strategy =
        String.format(
            Locale.ROOT,
            "%s in place by %s, %s (%s: %d, zones: %d, overlap: %.1f)",
            isByGroup() ? "merged" : "swept",
            keys,
            leftMoves() ? "and only the left side is shuffled" : "with no shuffle",
            buckets == null ? "tasks" : "buckets",
            division.ranges().size(),
            order.tables().stream().mapToInt(table -> table.zones().size()).sum(),
            division.overlap());
    String source = (buckets == null ? "" : "its buckets, and ") + "the bounds of its pages";
    Decision.Side left =
        leftMoves()
            ? Sides.of(planned.left(), Decision.Placement.SHUFFLED, "", inOrder(planned.leftKeys()))
            : Sides.of(planned.left(), Decision.Placement.IN_PLACE, source, List.of());
    return new Decision.Taken(
        GallopAsOfJoinExec.NAME,
        strategy,
        List.of(left, Sides.of(planned.right(), Decision.Placement.IN_PLACE, source, List.of())));
  }

  @Override
  public SparkPlan toPhysical(
      LogicalPlan logical, List<Attribute> output, Decision decision, GallopSettings settings) {
    int right = tables.size() - 1;
    List<KeyRange> widened = widenedRanges();
    SparkPlan rightScan =
        scan(
            right,
            planned.rightKeys(),
            widened == null ? division.ranges() : widened,
            widened == null || buckets != null
                ? division.shares().get(right)
                : order.tables().get(right).zones().reaching(widened),
            new UnknownPartitioning(division.ranges().size()));
    List<Integer> keys =
        isByGroup() ? order.keys() : IntStream.rangeClosed(0, planned.byCount()).boxed().toList();
    GallopAsOf.Options options = planned.options();
    List<Boolean> nullSafe =
        keys.subList(0, planned.byCount()).stream().map(options.nullSafe()::get).toList();
    return new GallopAsOfJoinExec(
        Scala.seq(output),
        Scala.seq(keys.stream().map(planned.leftKeys()::get).toList()),
        Scala.seq(keys.stream().map(planned.rightKeys()::get).toList()),
        Scala.option(conditions.reach()),
        Scala.option(conditions.filter()),
        new GallopAsOfJoinExec.Method(
            new GallopAsOf.Options(options.rules(), nullSafe, options.hinted()),
            widened == null ? Arrangement.SEEDED : Arrangement.IN_PLACE,
            isByGroup()),
        new Incidental<>(decision),
        left(logical.children().head()),
        rightScan);
  }

  /** Ranges of the right side that need no first stage, if there are any. */
  private @Nullable List<KeyRange> widenedRanges() {
    List<KeyRange> ranges = division.ranges();
    Direction direction = planned.rules().direction();
    int right = tables.size() - 1;
    if (buckets != null || ranges.size() == 1) {
      return ranges;
    } else if (conditions.filter() != null) {
      return RightRanges.toWholeGroups(ranges, new KeyPrefix(order.parts()), direction);
    }
    return isByGroup() && tables.get(right).isUnfiltered()
        ? RightRanges.byOneZone(ranges, order.tables().get(right), order.keys().size(), direction)
        : null;
  }

  private SparkPlan left(LogicalPlan side) {
    List<Expression> keys = planned.leftKeys();
    Partitioning partitioning =
        buckets != null
            ? buckets.partitioning(keys)
            : new RangePartitioning(InputOrder.ascending(inOrder(keys)), division.ranges().size());
    if (!leftMoves()) {
      return scan(0, keys, division.ranges(), division.shares().get(0), partitioning);
    }
    RangeCuts cuts =
        buckets != null
            ? null
            : RangeCuts.of(order.parts(), order.layouts().get(0).nulls(), division.ranges());
    return GallopExchangeExec.towards(partitioning, cuts, side);
  }

  private SparkPlan scan(
      int table,
      List<Expression> keys,
      List<KeyRange> ranges,
      List<Zones> shares,
      Partitioning partitioning) {
    ScanPlan plan =
        sides
            .get(table)
            .plan(
                inOrder(keys),
                order.layouts().get(table),
                order.tables().get(table),
                ranges,
                shares,
                partitioning);
    return tables.get(table).input().toExec(plan);
  }

  private boolean leftMoves() {
    return tables.size() == 1;
  }

  private List<Expression> inOrder(List<Expression> keys) {
    return order.keys().stream().map(keys::get).toList();
  }
}
