package dev.gallop.range;

import dev.gallop.GallopSettings;
import dev.gallop.core.join.JoinKind;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.range.Operands;
import dev.gallop.core.range.ZonePairs;
import dev.gallop.core.vector.Vector;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.bounds.KeyBounds;
import dev.gallop.datasource.bounds.TableSurvey;
import dev.gallop.datasource.scan.KeyLayout;
import dev.gallop.datasource.scan.ZonedTable;
import dev.gallop.exec.InputOrder;
import dev.gallop.exec.ScanPlan;
import dev.gallop.plan.CannotTake;
import dev.gallop.plan.CostRules;
import dev.gallop.plan.Division;
import dev.gallop.plan.KeyOrder;
import dev.gallop.plan.ScanInput;
import dev.gallop.plan.SurveyedSide;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.jspecify.annotations.Nullable;

/**
 * Plans a range join of two ordered Parquet tables in place. Tables in the order of an equality key
 * are cut at the same keys. Otherwise the probes are cut by their term, and each task gets the
 * zones of the other side that its own can match.
 */
final class ZonePlanner {
  /** An index of this many batches fits a task's memory, even on a small heap. */
  private static final int INDEX_BATCHES = 128;

  /**
   * A table with all its footers read.
   *
   * @param keys over its output. The first is the one that it is read in the order of
   */
  private record Table(
      List<Expression> keys, SurveyedSide surveyed, KeyLayout layout, ZonedTable zoned) {
    ScanPlan plan(List<KeyRange> ranges, List<Zones> shares) {
      return surveyed.plan(
          keys.subList(0, 1),
          layout,
          zoned,
          ranges,
          shares,
          new UnknownPartitioning(ranges.size()));
    }

    double bytes(Zones zones) {
      return zones.totalRows() * surveyed.bytesPerRow();
    }

    /** The positions of some zones among the bounds. */
    IntStream positions(Zones zones) {
      return IntStream.range(0, zones.size()).map(zone -> zoned.zoneOf(zones.id(zone)));
    }

    Zones filter(Zones zones, IntPredicate position) {
      return zones.filter(id -> position.test(zoned.zoneOf(id)));
    }
  }

  private final SparkSession session;
  private final RangeJoin join;
  private final RangeCondition condition;
  private final List<Side> sides;
  private final boolean weighsCost;
  private final int cores;

  ZonePlanner(SparkSession session, RangeJoin join, List<Side> sides, boolean weighsCost) {
    this.session = session;
    this.join = join;
    this.condition = join.condition();
    this.sides = sides;
    this.weighsCost = weighsCost;
    this.cores = session.sparkContext().defaultParallelism();
  }

  /** Null if the files will not do. {@code build} is the side to index, if neither is points. */
  @Nullable PlannedRangeJoin plan(Origin build) {
    if (sides.stream().anyMatch(side -> side.scan() == null)) {
      return null;
    }
    try {
      for (int key = 0; key < join.keys(build).size(); key++) {
        PlannedRangeJoin planned = byKey(key, build);
        if (planned != null) {
          return planned;
        }
      }
      return join.kind() != JoinKind.FULL && condition.suitsZones()
          ? byTerms(pointsOr(build))
          : null;
    } catch (CannotTake | RuntimeException e) {
      // A term may throw on a row that the query never compares. The other plans allow for that.
      return null;
    }
  }

  private @Nullable PlannedRangeJoin byKey(int key, Origin build) throws CannotTake {
    List<Origin> origins = List.of(Origin.LEFT, Origin.RIGHT);
    List<List<Expression>> keys =
        origins.stream().map(side -> List.of(join.keys(side).get(key))).toList();
    List<SurveyedSide> surveyed = surveyIfOrdered(origins, keys);
    if (surveyed.isEmpty()) {
      return null;
    }
    KeyOrder order =
        KeyOrder.of(
            List.of(0),
            surveyed,
            origins.stream().map(side -> orderOf(side, keys.get(side.index()))).toList(),
            null);
    List<Table> tables = new ArrayList<>();
    List<Zones> zones = new ArrayList<>();
    for (Origin side : origins) {
      int own = side.index();
      Table table =
          new Table(
              keys.get(own), surveyed.get(own), order.layouts().get(own), order.tables().get(own));
      Zones all = table.zoned.zones();
      tables.add(table);
      zones.add(join.preserves(side) ? all : all.meeting(order.tables().get(1 - own).zones()));
    }
    Division division =
        Division.of(zones, taskCount(tables, zones, zones.get(build.index())), cores);
    return isBalanced(division, zones)
        ? planned(
            Spread.IN_PLACE,
            build,
            origins.stream()
                .map(side ->
                    tables
                        .get(side.index())
                        .plan(division.ranges(), division.shares().get(side.index())))
                .toList())
        : null;
  }

  /** A window slides over points. Of two such sides the larger is best, since probes cost more. */
  private Origin pointsOr(Origin build) {
    return !join.hasKeys() && join.canBroadcast(build.other()) && condition.isPoint(build.other())
        ? build.other()
        : build;
  }

  private @Nullable PlannedRangeJoin byTerms(Origin build) throws CannotTake {
    Origin probe = build.other();
    List<List<Expression>> keys =
        List.of(condition.startAndEnd(probe), condition.startAndEnd(build));
    List<SurveyedSide> surveyed = surveyIfOrdered(List.of(probe, build), keys);
    if (surveyed.isEmpty()) {
      return null;
    }
    Table probes = tableOf(probe, keys.get(0), surveyed.get(0));
    Table built = tableOf(build, keys.get(1), surveyed.get(1));
    if (!isSafe(probe, probes) || !isSafe(build, built)) {
      return null;
    }
    ZonePairs reach = pairs(probe, probes, built);
    Zones probeZones = probes.zoned.zones();
    Zones buildZones =
        built.filter(built.zoned.zones(), reach.reachedBy(probes.positions(probeZones)));
    if (!join.preserves(probe)) {
      probeZones =
          probes.filter(
              probeZones, pairs(build, built, probes).reachedBy(built.positions(buildZones)));
    }
    boolean slides =
        !join.hasKeys() && condition.isPoint(build) && condition.guards(build).isEmpty();
    List<Zones> zones = List.of(probeZones, buildZones);
    Division cut =
        Division.of(
            List.of(probeZones),
            taskCount(List.of(probes, built), zones, slides ? null : buildZones),
            cores);
    List<Zones> probeShares = cut.shares().get(0);
    List<Zones> buildShares =
        probeShares.stream()
            .map(share -> built.filter(buildZones, reach.reachedBy(probes.positions(share))))
            .toList();
    if (!isBalanced(new Division(cut.ranges(), List.of(probeShares, buildShares)), zones)) {
      return null;
    }
    ScanPlan probePlan = probes.plan(cut.ranges(), probeShares);
    ScanPlan buildPlan =
        built.plan(Collections.nCopies(buildShares.size(), KeyRange.ALL), buildShares);
    return planned(
        slides ? Spread.WINDOW : Spread.IN_PLACE,
        build,
        probe == Origin.LEFT ? List.of(probePlan, buildPlan) : List.of(buildPlan, probePlan));
  }

  /** Empty unless a sample of each side is in the order of its first key. */
  private List<SurveyedSide> surveyIfOrdered(List<Origin> origins, List<List<Expression>> keys)
      throws CannotTake {
    List<TableSurvey> surveys = new ArrayList<>();
    for (Origin side : origins) {
      ScanInput scan = Objects.requireNonNull(sides.get(side.index()).scan());
      List<Expression> bound = new ArrayList<>();
      for (Expression key : keys.get(surveys.size())) {
        bound.add(scan.bindKey(key));
      }
      TableSurvey survey = scan.survey(session, bound);
      if (!survey.looksOrdered(0)) {
        return List.of();
      }
      surveys.add(survey);
    }
    return IntStream.range(0, surveys.size())
        .mapToObj(i ->
            SurveyedSide.of(surveys.get(i), keys.get(i).size() == 1 ? Set.of(0) : Set.of(0, 1)))
        .toList();
  }

  private InputOrder orderOf(Origin side, List<Expression> keys) {
    return InputOrder.ofJoin(
        keys.subList(0, 1), List.of(false), join.join().joinType(), side.index());
  }

  private Table tableOf(Origin side, List<Expression> keys, SurveyedSide surveyed) {
    KeyOrder order = KeyOrder.of(List.of(0), List.of(surveyed), List.of(orderOf(side, keys)), null);
    return new Table(keys, surveyed, order.layouts().get(0), order.tables().get(0));
  }

  /** A row whose arithmetic may overflow can match rows of any zone. */
  private boolean isSafe(Origin side, Table table) {
    for (SafeRange safe : condition.safeRanges(side)) {
      int key = table.keys.indexOf(safe.term());
      if (key < 0
          || table.surveyed.range(key).min() < safe.min()
          || table.surveyed.range(key).max() > safe.max()) {
        return false;
      }
    }
    return true;
  }

  private ZonePairs pairs(Origin probe, Table probes, Table built) {
    return new ZonePairs(
        condition.inequalities(probe),
        corners(probe, probe, probes),
        corners(probe.other(), probe, built));
  }

  /** For each zone, the bounds of its terms that match the most. */
  private Operands corners(Origin side, Origin probe, Table table) {
    Vector[] terms =
        condition.boundsFor(probe).stream()
            .map(bound -> {
              KeyBounds known = table.zoned.bounds(table.keys.indexOf(bound.term(side).value()));
              return bound.low().origin() == side ? known.lows() : known.highs();
            })
            .toArray(Vector[]::new);
    return new Operands(terms[0].size(), new Vector[0], terms, new BitSet(), new BitSet());
  }

  private int taskCount(List<Table> tables, List<Zones> zones, @Nullable Zones indexed) {
    long rows = zones.stream().mapToLong(Zones::totalRows).sum();
    int count =
        Division.taskCount(
            rows, tables.get(0).bytes(zones.get(0)) + tables.get(1).bytes(zones.get(1)), session);
    long batchSize = GallopSettings.of(session.sessionState().conf()).batchSize();
    long waves = indexed == null ? 0 : indexed.totalRows() / (INDEX_BATCHES * batchSize * cores);
    return (int)
        Math.max(count, Math.min(waves * cores, zones.stream().mapToInt(Zones::size).sum()));
  }

  private boolean isBalanced(Division division, List<Zones> zones) {
    try {
      if (weighsCost) {
        double busiest =
            Math.max((double) division.longestTask(), (double) division.rowsRead() / cores);
        new CostRules(session)
            .checkBalance(busiest, zones.stream().mapToLong(Zones::totalRows).sum(), cores);
      }
      return true;
    } catch (CannotTake unbalanced) {
      return false;
    }
  }

  private PlannedRangeJoin planned(Spread spread, Origin build, List<ScanPlan> scans) {
    return new PlannedRangeJoin(join, spread, build.other(), sides, scans);
  }
}
