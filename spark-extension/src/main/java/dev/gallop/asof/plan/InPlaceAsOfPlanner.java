package dev.gallop.asof.plan;

import dev.gallop.GallopSettings;
import dev.gallop.asof.exec.FirstStage;
import dev.gallop.asof.exec.GallopAsOfJoinExec;
import dev.gallop.asof.logical.GallopAsOf;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.bounds.FileSurvey;
import dev.gallop.datasource.bounds.KeyCensus;
import dev.gallop.exec.InputOrder;
import dev.gallop.plan.Ancestors;
import dev.gallop.plan.Buckets;
import dev.gallop.plan.CannotTake;
import dev.gallop.plan.CostRules;
import dev.gallop.plan.Division;
import dev.gallop.plan.KeyOrder;
import dev.gallop.plan.SharedTasks;
import dev.gallop.plan.SurveyedSide;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Plans an as-of join whose right side stays where it lies, and its left side too if it can. */
final class InPlaceAsOfPlanner {
  /** With more groups than this, a sweep's table no longer fits the processor's cache. */
  private static final int MAX_SWEPT_GROUPS = 1_000_000;

  /** How much larger than in Parquet rows are, when a task has to sort them. */
  private static final int SORT_EXPANSION = 4;

  private final SparkSession session;
  private final GallopSettings settings;
  private final GallopAsOf join;
  private final Tolerances conditions;
  private final int time;
  private final int cores;

  InPlaceAsOfPlanner(
      SparkSession session, GallopSettings settings, GallopAsOf join, Tolerances conditions) {
    this.session = session;
    this.settings = settings;
    this.join = join;
    this.conditions = conditions;
    this.time = join.byCount();
    this.cores = session.sparkContext().defaultParallelism();
  }

  /** Takes whether the left side is worth moving to a right side that is in order alone. */
  InPlaceAsOf plan(boolean leftMayMove) throws CannotTake {
    Ancestors.checkInputFile(join);
    AsOfTable right = AsOfTable.of(join.right(), join.rightKeys(), "right", session);
    try {
      return best(List.of(AsOfTable.of(join.left(), join.leftKeys(), "left", session), right));
    } catch (CannotTake e) {
      if (!leftMayMove) {
        throw e;
      }
      return best(List.of(right));
    }
  }

  /** Of the orders that the tables seem to have, takes the one that their zones fit best. */
  private InPlaceAsOf best(List<AsOfTable> tables) throws CannotTake {
    List<Integer> ordered =
        IntStream.rangeClosed(0, time)
            .filter(key -> tables.stream().allMatch(table -> table.survey().looksOrdered(key)))
            .boxed()
            .toList();
    Buckets buckets =
        Buckets.shared(
            tables.stream()
                .<@Nullable Buckets>map(table ->
                    Buckets.of(table.input(), table.boundBy(), session.sessionState().conf()))
                .toList());
    List<List<Integer>> orders = new ArrayList<>();
    for (int leader : ordered) {
      if (leader < time || time == 0) {
        orders.add(groupOrder(leader, ordered));
      }
    }
    if (orders.isEmpty() && buckets != null) {
      orders.add(groupOrder(buckets.keys().get(0), ordered));
    }
    boolean isInTimeOrder = time > 0 && ordered.contains(time);
    if (isInTimeOrder && conditions.filter() == null) {
      orders.add(List.of(time));
    }
    if (orders.isEmpty()) {
      throw new CannotTake(
          isInTimeOrder
              ? "the files are in order of time alone, and ON compares more than keys and distance"
              : "the files are in order of neither the keys nor the time");
    }
    Set<Integer> measured = orders.stream().flatMap(List::stream).collect(Collectors.toSet());
    List<SurveyedSide> sides =
        tables.stream().map(table -> SurveyedSide.of(table.survey(), measured)).toList();
    InPlaceAsOf best =
        orders.stream()
            .map(order -> divide(tables, sides, order, buckets))
            .min(Comparator.comparingDouble(plan -> plan.tasks().division().overlap()))
            .orElseThrow();
    if (best.tasks().buckets() == null) {
      checkCost(best, tables.get(tables.size() - 1), sides.get(sides.size() - 1));
    }
    return best;
  }

  /** One key first, then the other ordered ones, then the rest, and last the time. */
  private List<Integer> groupOrder(int leader, List<Integer> ordered) {
    return IntStream.rangeClosed(0, time)
        .boxed()
        .sorted(
            Comparator.comparingInt(
                key -> key == time ? 3 : key == leader ? 0 : ordered.contains(key) ? 1 : 2))
        .toList();
  }

  private InPlaceAsOf divide(
      List<AsOfTable> tables,
      List<SurveyedSide> sides,
      List<Integer> keys,
      @Nullable Buckets buckets) {
    InputOrder left = GallopAsOfJoinExec.orderOf(join.leftKeys(), join.options(), 0);
    InputOrder right = GallopAsOfJoinExec.orderOf(join.rightKeys(), join.options(), 1);
    KeyOrder order =
        tables.size() == 2
            ? KeyOrder.of(keys, sides, List.of(left, right), null)
            : KeyOrder.of(keys, sides, List.of(right), left);
    List<Zones> zones = order.zones();
    long rows = zones.stream().mapToLong(Zones::totalRows).sum();
    double bytes = SurveyedSide.bytesOf(sides, zones);
    boolean sortsInTasks = keys.size() <= time && join.rules().allTies();
    int wanted =
        Division.taskCount(
            rows, bytes * (sortsInTasks ? SORT_EXPANSION : 3 - tables.size()), session);

    // Such tasks each read all the right rows that come before their own.
    boolean rereads = time == 0 && conditions.filter() != null;
    return new InPlaceAsOf(
        join,
        conditions,
        tables,
        SharedTasks.cut(
            sides, order, zones, buckets, rereads ? Math.min(cores, wanted) : wanted, cores));
  }

  private void checkCost(InPlaceAsOf plan, AsOfTable table, SurveyedSide side) throws CannotTake {
    if (settings.mode() != GallopSettings.Mode.FORCE
        && plan.tasks().order().zones().stream().anyMatch(CostRules::mergesAsFullSort)) {
      throw new CannotTake("the files overlap too much");
    }
    int tasks = plan.tasks().division().ranges().size();
    double rowBytes = side.bytesPerRow() + (double) Long.BYTES * (join.right().output().size() + 1);
    double maxGroups = Math.min(MAX_SWEPT_GROUPS, FirstStage.maxBytes(tasks) / rowBytes);
    if (!plan.isByGroup()
        && side.files().stream().mapToLong(FileSurvey::rows).sum() > maxGroups
        && KeyCensus.estimate(side.survey().readerFor(side.files()), side.files(), table.boundBy())
            > maxGroups) {
      throw new CannotTake(
          "the files are in order of time alone, and have too many keys to pass on");
    }
  }
}
