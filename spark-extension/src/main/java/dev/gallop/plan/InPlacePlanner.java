package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.core.zone.Zones;
import dev.gallop.decision.Decision;
import dev.gallop.exec.JoinTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.jspecify.annotations.Nullable;

/**
 * Plans an equi-join of which one or both sides stay in place. Cheap reasons to decline come first.
 */
final class InPlacePlanner {
  /** A task this many times as long as it should be has a hot key. */
  private static final double HOT = 1.5;

  /** A guess at how much larger than in Parquet the rows of a side that moves are in memory. */
  private static final double EXPANSION = 3;

  /** A sort of this size stays in the processor's caches, which is worth a few more tasks. */
  private static final double CACHED_SORT_BYTES = 8 << 20;

  private static final int MAX_WAVES_FOR_CACHE = 6;

  private final SparkSession session;
  private final GallopSettings settings;
  private final EquiJoin join;
  private final CostRules rules;
  private final boolean weighsCost;
  private final int cores;
  private final Candidate left;
  private final Candidate right;

  InPlacePlanner(SparkSession session, GallopSettings settings, EquiJoin join) {
    this.session = session;
    this.settings = settings;
    this.join = join;
    this.rules = new CostRules(session);
    this.weighsCost = settings.mode() == GallopSettings.Mode.AUTO;
    this.cores = session.sparkContext().defaultParallelism();
    this.left = Candidate.of(join, 0, session);
    this.right = Candidate.of(join, 1, session);
  }

  PlannedJoin plan() throws CannotTake {
    if (weighsCost) {
      rules.checkBroadcasts(join.join(), left, right);
    }
    List<Integer> leftOrder = mayStay(left) ? left.orderedKeys(session) : List.of();
    List<Integer> rightOrder = mayStay(right) ? right.orderedKeys(session) : List.of();
    List<Integer> common = leftOrder.stream().filter(rightOrder::contains).toList();
    List<Integer> directories = DirectoryJoin.directoryKeys(left, right);
    if (!directories.isEmpty()
        && directories.containsAll(common)
        && common.size() < join.keys().size()) {
      return pairDirectories();
    }
    if (!common.isEmpty()) {
      return divide(List.of(left, right), null, common);
    }
    for (Candidate staying :
        left.bytes() >= right.bytes() ? List.of(left, right) : List.of(right, left)) {
      List<Integer> ordered = staying.isLeft() ? leftOrder : rightOrder;
      if (!ordered.isEmpty() && mayStayAlone(staying)) {
        return divide(List.of(staying), other(staying), ordered);
      }
    }
    Candidate blamed =
        right.input() == null ? right : left.input() == null || leftOrder.isEmpty() ? left : right;
    throw new CannotTake(
        blamed.whyNotInPlace(),
        "",
        List.of(sideLeftToSpark(left, leftOrder), sideLeftToSpark(right, rightOrder)));
  }

  private DirectoryJoin pairDirectories() throws CannotTake {
    DirectoryJoin paired = DirectoryJoin.of(join, left, right, session);
    if (weighsCost) {
      rules.checkDirectories(paired.sizes(), cores);
    }
    return paired;
  }

  /** Whether a sample of its files is worth reading. */
  private boolean mayStay(Candidate side) {
    return other(side).input() != null || mayStayAlone(side);
  }

  private boolean mayStayAlone(Candidate side) {
    return !weighsCost || rules.favoursMoving(join.join(), left, right, side);
  }

  private Candidate other(Candidate side) {
    return side.isLeft() ? right : left;
  }

  private static Decision.Side sideLeftToSpark(Candidate side, List<Integer> orderedKeys) {
    return orderedKeys.isEmpty() && !side.surveys().isEmpty()
        ? side.unordered(Decision.Placement.BY_SPARK)
        : Sides.of(side.plan(), Decision.Placement.BY_SPARK, "", List.of());
  }

  private InPlaceJoin divide(
      List<Candidate> staying, @Nullable Candidate moved, List<Integer> ordered) throws CannotTake {
    List<InPlaceInput.Scan> scans = new ArrayList<>();
    List<SurveyedSide> sides = new ArrayList<>();
    for (Candidate side : staying) {
      for (InPlaceInput.Scan scan : side.scans()) {
        scans.add(scan);
        sides.add(SurveyedSide.of(side.survey(scan, session), Set.copyOf(ordered)));
      }
    }
    KeyOrder order =
        KeyOrder.best(
            ordered,
            sides,
            scans.stream().map(InPlaceInput.Scan::order).toList(),
            moved == null ? null : moved.order());
    boolean areScans = staying.stream().allMatch(side -> side.input() instanceof InPlaceInput.Scan);
    List<Zones> zones = neededZones(order, areScans && moved == null);
    long rows = zones.stream().mapToLong(Zones::totalRows).sum();
    double bytes = SurveyedSide.bytesOf(sides, zones);
    int wanted =
        Math.max(
            moved == null
                ? Division.taskCount(rows, bytes, session)
                : tasksWithSort(rows, bytes, moved),
            weighsCost ? coresOfSparksScan(sides) : 1);

    SharedTasks tasks = SharedTasks.cut(sides, order, zones, bucketsOf(scans), wanted, cores);
    Division division = tasks.division();
    boolean splits =
        areScans
            && tasks.buckets() == null
            && hasHotKey(division, wanted, moved != null && moved.isLeft() ? 1 : 0);
    if (weighsCost && tasks.buckets() == null) {
      if (ordered.size() < join.keys().size()) {
        for (Zones table : order.zones()) {
          rules.checkPrefix(table);
        }
      }
      for (int table = 0; table < sides.size(); table++) {
        rules.checkLateness(order.tables().get(table).zones(), sides.get(table).files().size());
      }
      rules.checkBalance(
          Math.max(
              splits ? 0 : (double) division.longestTask(), (double) division.rowsRead() / cores),
          rows,
          cores);
    }
    return new InPlaceJoin(join, left, right, moved, tasks, splits);
  }

  /** Spark gives even tiny files a core each, and the work above a join may need them. */
  private int coresOfSparksScan(List<SurveyedSide> sides) {
    return Math.min(cores, sides.stream().mapToInt(side -> side.files().size()).max().orElse(1));
  }

  private int tasksWithSort(long rows, double bytes, Candidate moved) {
    // The size of what moves may be a wild guess.
    double movedBytes = Math.min(EXPANSION * moved.bytes(), 10 * bytes);
    int waves = (int) Math.min(MAX_WAVES_FOR_CACHE, movedBytes / CACHED_SORT_BYTES / cores);
    return Math.max(waves * cores, Division.taskCount(rows, bytes + movedBytes, session));
  }

  /** A zone that can neither match nor be output is no task's work. */
  private List<Zones> neededZones(KeyOrder order, boolean isPair) {
    List<Zones> zones = order.zones();
    return IntStream.range(0, zones.size())
        .mapToObj(side ->
            !isPair || JoinTypes.preserves(join.join().joinType(), side)
                ? zones.get(side)
                : zones.get(side).meeting(zones.get(1 - side)))
        .toList();
  }

  private @Nullable Buckets bucketsOf(List<InPlaceInput.Scan> scans) {
    return Buckets.shared(
        scans.stream()
            .<@Nullable Buckets>map(
                scan -> Buckets.of(scan.input(), scan.boundKeys(), session.sessionState().conf()))
            .toList());
  }

  /** Whether a task is too long, and long on a side that can be split. */
  private boolean hasHotKey(Division division, int wantedTasks, int firstSide) {
    long longest = division.longestTask();
    JoinType type = join.join().joinType();
    if (longest < HOT * Math.max(settings.minTaskRows(), division.rowsRead() / wantedTasks)) {
      return false;
    }

    return IntStream.range(0, division.shares().size())
        .anyMatch(table ->
            JoinTypes.canSplit(type, firstSide + table)
                && division.shares().get(table).stream()
                    .anyMatch(zones -> 2 * zones.totalRows() >= longest));
  }
}
