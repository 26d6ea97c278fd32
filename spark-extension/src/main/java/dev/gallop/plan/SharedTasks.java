package dev.gallop.plan;

import dev.gallop.core.key.KeyPart;
import dev.gallop.exec.GallopExchangeExec;
import dev.gallop.exec.InputOrder;
import dev.gallop.exec.RangeCuts;
import dev.gallop.exec.ScanPlan;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** How some tables were cut into the same tasks. The lists have an entry for each scan. */
final class SharedTasks {
  private final KeyOrder order;
  private final Division division;
  private final @Nullable Buckets buckets;
  private final IdentityHashMap<InPlaceInput.Scan, ScanPlan> plans = new IdentityHashMap<>();

  SharedTasks(
      List<InPlaceInput.Scan> scans,
      List<SurveyedSide> sides,
      KeyOrder order,
      Division division,
      @Nullable Buckets buckets) {
    this.order = order;
    this.division = division;
    this.buckets = buckets;
    for (int table = 0; table < scans.size(); table++) {
      List<Expression> keys = scans.get(table).order().keys();
      plans.put(
          scans.get(table),
          sides
              .get(table)
              .plan(
                  inOrder(keys),
                  order.layouts().get(table),
                  order.tables().get(table),
                  division.ranges(),
                  division.shares().get(table),
                  partitioning(keys)));
    }
  }

  List<KeyPart> parts() {
    return order.parts();
  }

  /** Takes an entry for each of the join's keys, and puts the most significant first. */
  <T> List<T> inOrder(List<T> keys) {
    return order.keys().stream().map(keys::get).toList();
  }

  /** Ranges are no hash partitioning, so Spark never pairs them with another plan's partitions. */
  Partitioning partitioning(List<Expression> keys) {
    return buckets != null
        ? buckets.partitioning(keys)
        : new RangePartitioning(InputOrder.ascending(inOrder(keys)), division.ranges().size());
  }

  SparkPlan scan(InPlaceInput.Scan scan) {
    return scan.input().toExec(plans.get(scan));
  }

  /** Moves another side to these tasks. */
  SparkPlan exchange(LogicalPlan side, InputOrder wanted) {
    RangeCuts cuts =
        buckets != null ? null : RangeCuts.of(parts(), inOrder(wanted.nulls()), division.ranges());
    return GallopExchangeExec.towards(partitioning(wanted.keys()), cuts, side);
  }

  /** Where a side's order came from, in plain words. */
  String orderOf(InPlaceInput side) {
    InPlaceInput.Scan first = side.scans().get(0);
    if (!(side instanceof InPlaceInput.Scan)) {
      return "the tables below it, which are cut into the same tasks";
    } else if (buckets != null) {
      return "its buckets, and the bounds of their keys";
    }
    return first.input().isPartitionKey(inOrder(first.boundKeys()).get(0))
        ? "its partition directories"
        : "the bounds of its keys";
  }

  /** The figures of a decision. */
  String summary() {
    int zones = order.tables().stream().mapToInt(table -> table.zones().size()).sum();
    return String.format(
        Locale.ROOT,
        "(%s: %d, zones: %d, overlap: %.1f)",
        buckets == null ? "tasks" : "buckets",
        division.ranges().size(),
        zones,
        division.overlap());
  }
}
