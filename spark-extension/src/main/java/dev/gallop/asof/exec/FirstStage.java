package dev.gallop.asof.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.asof.AsOfColumns;
import dev.gallop.core.asof.Direction;
import dev.gallop.core.asof.EdgeRows;
import dev.gallop.core.asof.RangeEdges;
import dev.gallop.core.asof.SeededCursor;
import dev.gallop.core.asof.Seeds;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.zone.Zones;
import dev.gallop.exec.GallopScanExec;
import dev.gallop.exec.OrderedRows;
import dev.gallop.exec.ScanPlan;
import dev.gallop.exec.Tasks;
import dev.gallop.exec.ZonedRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each range of a right side the rows of other ranges that it may need. One job finds each
 * range's edges, and the driver merges those from either end.
 */
public final class FirstStage {
  private static final Logger LOG = LoggerFactory.getLogger(FirstStage.class);

  /** Seeds travel in the task's own message, which Spark limits to 128 MiB. */
  private static final long MAX_TASK_BYTES = 32 << 20;

  /** The driver holds the seeds of all tasks. */
  private static final long MAX_TOTAL_BYTES = 256 << 20;

  private record Search(int range, KeyRange keys, EdgeRows.Edge edge) implements Serializable {}

  private record Found(@Nullable Seeds seeds) implements Serializable {}

  private record Share(Seeds earlier, Seeds later, Zones zones) implements Serializable {}

  private final GallopScanExec scan;
  private final ScanPlan plan;
  private final RangeEdges edges;
  private final Seeds none;

  FirstStage(GallopScanExec scan, AsOfJob job, GallopSettings settings) {
    this.scan = scan;
    this.plan = Objects.requireNonNull(scan.plan());
    AsOfColumns columns = (job.byGroup() ? job.right().ungrouped() : job.right()).columns();
    long bytes =
        Math.min(maxBytes(plan.ranges().size()), settings.taskMemory() / RangeEdges.WORKING_FACTOR);
    this.edges = new RangeEdges(job.rules(), columns, bytes);
    this.none = Seeds.none(columns.layouts());
  }

  /** The most that one of some tasks can be given. */
  public static long maxBytes(int tasks) {
    return Math.min(MAX_TASK_BYTES, MAX_TOTAL_BYTES / tasks);
  }

  /** The right side's tasks as they were planned, with no rows of other ranges. */
  Tasks<AsOfJob.Right> unseeded() {
    return unseeded(plan.ranges(), plan.shares());
  }

  /** Takes which tasks may have left rows. */
  Tasks<AsOfJob.Right> seeded(IntPredicate hasLeftRows) {
    int count = plan.ranges().size();
    int first = IntStream.range(0, count).filter(hasLeftRows).min().orElse(count);
    int last = IntStream.range(0, count).filter(hasLeftRows).max().orElse(-1);
    Direction direction = edges.rules().direction();
    List<Search> searches = new ArrayList<>();
    for (int range = 0; direction.looksBack() && range < last; range++) {
      searches.add(new Search(range, plan.ranges().get(range), EdgeRows.Edge.LAST));
    }
    for (int range = count - 1; direction.looksAhead() && range > first; range--) {
      searches.add(new Search(range, plan.ranges().get(range), EdgeRows.Edge.FIRST));
    }
    List<Found> found = searches.isEmpty() ? List.of() : run(searches);

    List<Seeds> earlier = new ArrayList<>(Collections.nCopies(count, none));
    List<Seeds> later = new ArrayList<>(earlier);
    for (int i = 0; i < searches.size(); i++) {
      int range = searches.get(i).range;
      EdgeRows.Edge edge = searches.get(i).edge;
      boolean passesOn = edge == EdgeRows.Edge.LAST;
      Seeds own = found.get(i).seeds;
      Seeds merged =
          own == null
              ? null
              : passesOn
                  ? edges.merge(edge, earlier.get(range), own)
                  : edges.merge(edge, own, later.get(range));
      if (merged == null) {
        return rereading(direction);
      }
      (passesOn ? earlier : later).set(passesOn ? range + 1 : range - 1, merged);
    }
    List<Share> shares =
        IntStream.range(0, count)
            .mapToObj(
                task ->
                    hasLeftRows.test(task)
                        ? new Share(earlier.get(task), later.get(task), plan.shares().get(task))
                        : new Share(none, none, plan.shares().get(task)))
            .toList();
    return tasks(plan.ranges(), shares);
  }

  private List<Found> run(List<Search> searches) {
    RangeEdges finder = edges;
    Tasks<OrderedRows> ranges =
        scan.executeOrdered(
            searches.stream().map(Search::keys).toList(),
            searches.stream().map(search -> plan.shares().get(search.range)).toList());
    return ranges
        .zip(
            Tasks.of(scan.sparkContext(), searches, Search.class, (search, task) -> search),
            (rows, search, task) ->
                new Found(finder.find(((ZonedRows) rows).openZoned(), search.keys, search.edge)))
        .collect((found, task) -> found);
  }

  /** For when the planner's sample has missed most of the keys. */
  private Tasks<AsOfJob.Right> rereading(Direction direction) {
    LOG.warn(
        "An as-of join has too many keys to pass on, so each task reads the other ranges itself."
            + " Tables in order of key and time would avoid this.");
    List<KeyRange> ranges =
        plan.ranges().stream()
            .map(
                own ->
                    new KeyRange(
                        direction.looksBack() ? null : own.from(),
                        direction.looksAhead() ? null : own.until()))
            .toList();
    return unseeded(ranges, plan.table().zones().reaching(ranges));
  }

  private Tasks<AsOfJob.Right> unseeded(List<KeyRange> ranges, List<Zones> zones) {
    return tasks(ranges, zones.stream().map(own -> new Share(none, none, own)).toList());
  }

  private Tasks<AsOfJob.Right> tasks(List<KeyRange> ranges, List<Share> shares) {
    return scan.executeOrdered(ranges, shares.stream().map(Share::zones).toList())
        .zip(
            Tasks.of(scan.sparkContext(), shares, Share.class, (share, task) -> share),
            (rows, share, task) -> new AsOfJob.Right(new Seeded(rows, share), share.zones));
  }

  private record Seeded(OrderedRows rows, Share share) implements OrderedRows {
    @Override
    public List<KeyPart> ranges() {
      return rows.ranges();
    }

    @Override
    public Cursor open(List<KeyPart> parts) {
      return new SeededCursor(share.earlier, rows.open(parts), share.later);
    }
  }
}
