package dev.gallop.ui;

import dev.gallop.core.vector.Vector;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.scan.ZonedTable;
import dev.gallop.exec.GallopScanExec;
import dev.gallop.exec.ScanPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** Makes a {@link ZoneChart} of the scans below a join. */
final class ScanCharts {
  private ScanCharts() {}

  /** Takes the lowest node of each side. Null unless one of them is a scan in key order. */
  static @Nullable ZoneChart of(SparkPlan leftNode, SparkPlan rightNode, Disclosure disclosure) {
    ScanPlan left = planOf(leftNode);
    ScanPlan right = planOf(rightNode);
    // A range join cuts only one side, and each side's keys have a form of their own.
    ScanPlan cut = left == null || (right != null && !hasSplitters(left)) ? right : left;
    if (cut == null) {
      return null;
    }
    return ZoneChart.of(
        source(left, cut, disclosure), source(right, cut, disclosure), cut.ranges());
  }

  private static @Nullable ScanPlan planOf(SparkPlan node) {
    return node instanceof GallopScanExec scan ? scan.plan() : null;
  }

  private static boolean hasSplitters(ScanPlan plan) {
    return plan.ranges().stream().anyMatch(range -> range.from() != null);
  }

  private static ZoneChart.@Nullable Source source(
      @Nullable ScanPlan plan, ScanPlan cut, Disclosure disclosure) {
    if (plan == null || !areComparable(plan.table().zones(), cut.table().zones())) {
      return null;
    }
    return new ZoneChart.Source(
        plan.table().zones(),
        plan.shares(),
        disclosure.showsKeys() ? zone -> lowText(plan, zone, disclosure) : null);
  }

  private static boolean areComparable(Zones first, Zones second) {
    return first.size() == 0
        || second.size() == 0
        || first.low(0).keys().isWide() == second.low(0).keys().isWide();
  }

  private static String lowText(ScanPlan plan, int zone, Disclosure disclosure) {
    ZonedTable table = plan.table();
    if (table.holdsOnlyNulls(zone)) {
      return "NULL";
    }
    Vector lows = table.bounds(plan.layout().order().get(0)).lows();
    return disclosure.key(lows, table.zoneOf(zone), plan.keys().get(0).dataType());
  }
}
