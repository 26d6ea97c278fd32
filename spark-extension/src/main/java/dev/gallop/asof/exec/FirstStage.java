package dev.gallop.asof.exec;

import dev.gallop.GallopSettings;
import dev.gallop.asof.exec.Relay.Baton;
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
import dev.gallop.exec.Mail;
import dev.gallop.exec.OrderedRows;
import dev.gallop.exec.ScanPlan;
import dev.gallop.exec.Tasks;
import dev.gallop.exec.ZonedRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.util.LongAccumulator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each range of a right side the rows of other ranges that it may need. One stage finds each
 * range's edges, and then one task merges those from either end.
 */
public final class FirstStage {
  private static final Logger LOG = LoggerFactory.getLogger(FirstStage.class);

  /** A task holds its seeds whole. */
  private static final long MAX_TASK_BYTES = 32 << 20;

  /** One task merges the seeds of all, while the others wait. */
  private static final long MAX_TOTAL_BYTES = 256 << 20;

  private record Search(int number, int range, KeyRange keys, EdgeRows.Edge edge)
      implements Serializable {}

  private final GallopScanExec scan;
  private final ScanPlan plan;
  private final RangeEdges edges;

  FirstStage(GallopScanExec scan, AsOfJob job, GallopSettings settings) {
    this.scan = scan;
    this.plan = Objects.requireNonNull(scan.plan());
    AsOfColumns columns = (job.byGroup() ? job.right().ungrouped() : job.right()).columns();
    long bytes =
        Math.min(maxBytes(plan.ranges().size()), settings.taskMemory() / RangeEdges.WORKING_FACTOR);
    this.edges = new RangeEdges(job.rules(), columns, bytes);
  }

  /** The most that one of some tasks can be given. */
  public static long maxBytes(int tasks) {
    return Math.min(MAX_TASK_BYTES, MAX_TOTAL_BYTES / tasks);
  }

  /** The right side's tasks as they were planned, with no rows of other ranges. */
  Tasks<AsOfJob.Right> unseeded() {
    return tasks(plan.ranges(), plan.shares());
  }

  /** Takes which tasks may have left rows. */
  Tasks<AsOfJob.Right> seeded(IntPredicate hasLeftRows) {
    int count = plan.ranges().size();
    int first = IntStream.range(0, count).filter(hasLeftRows).min().orElse(count);
    int last = IntStream.range(0, count).filter(hasLeftRows).max().orElse(-1);
    Direction direction = edges.rules().direction();
    List<Search> searches = new ArrayList<>();
    for (int range = 0; direction.looksBack() && range < last; range++) {
      searches.add(
          new Search(searches.size(), range, plan.ranges().get(range), EdgeRows.Edge.LAST));
    }
    for (int range = count - 1; direction.looksAhead() && range > first; range--) {
      searches.add(
          new Search(searches.size(), range, plan.ranges().get(range), EdgeRows.Edge.FIRST));
    }
    if (searches.isEmpty()) {
      return unseeded();
    }
    LongAccumulator overflows = scan.sparkContext().longAccumulator();
    Mail<Baton> given = relay(find(searches), overflows);
    given.send();
    if (!overflows.isZero()) {
      return rereading(direction);
    }
    Seeds none = Seeds.none(edges.columns().layouts());
    return unseeded().zip(given.receive(), (own, batons, task) -> seed(own, batons, none));
  }

  private Mail<Baton> find(List<Search> searches) {
    RangeEdges finder = edges;
    Tasks<Mail.Letter<Baton>> found =
        scan.executeOrdered(
                searches.stream().map(Search::keys).toList(),
                searches.stream().map(search -> plan.shares().get(search.range)).toList())
            .zip(
                Tasks.of(scan.sparkContext(), searches, Search.class, (search, task) -> search),
                (rows, search, task) -> {
                  Seeds seeds =
                      finder.find(((ZonedRows) rows).openZoned(), search.keys, search.edge);
                  return new Mail.Letter<>(
                      search.number, new Baton(search.range, search.edge, seeds));
                });
    return new Mail<>(found, 1, (letter, task) -> List.of(letter).iterator());
  }

  private Mail<Baton> relay(Mail<Baton> found, LongAccumulator overflows) {
    RangeEdges merger = edges;
    return new Mail<>(
        found.receive(),
        plan.ranges().size(),
        (batons, task) -> {
          Relay relay = new Relay(merger);
          return IteratorUtils.transformedIterator(
              batons,
              baton -> {
                Baton next = relay.pass(baton);
                if (next.seeds() == null) {
                  overflows.add(1);
                }
                return new Mail.Letter<>(next.range(), next);
              });
        });
  }

  private static AsOfJob.Right seed(AsOfJob.Right own, Iterator<Baton> batons, Seeds none) {
    Map<EdgeRows.Edge, Seeds> seeds = new EnumMap<>(EdgeRows.Edge.class);
    batons.forEachRemaining(
        baton -> seeds.put(baton.edge(), Objects.requireNonNull(baton.seeds())));
    Seeds earlier = seeds.getOrDefault(EdgeRows.Edge.LAST, none);
    Seeds later = seeds.getOrDefault(EdgeRows.Edge.FIRST, none);
    return new AsOfJob.Right(new Seeded(earlier, own.rows(), later), own.zones());
  }

  /** For when the planner's sample has missed most of the keys. */
  private Tasks<AsOfJob.Right> rereading(Direction direction) {
    LOG.warn(
        "An as-of join has too many keys to pass on, so each task reads the other ranges itself."
            + " Tables in order of key and time would avoid this.");
    List<KeyRange> ranges =
        plan.ranges().stream()
            .map(own ->
                new KeyRange(
                    direction.looksBack() ? null : own.from(),
                    direction.looksAhead() ? null : own.until()))
            .toList();
    return tasks(ranges, plan.table().zones().reaching(ranges));
  }

  private Tasks<AsOfJob.Right> tasks(List<KeyRange> ranges, List<Zones> zones) {
    return scan.executeOrdered(ranges, zones)
        .zip(
            Tasks.of(scan.sparkContext(), zones, Zones.class, (own, task) -> own),
            (rows, own, task) -> new AsOfJob.Right(rows, own));
  }

  private record Seeded(Seeds earlier, OrderedRows rows, Seeds later) implements OrderedRows {
    @Override
    public List<KeyPart> ranges() {
      return rows.ranges();
    }

    @Override
    public Cursor open(List<KeyPart> parts) {
      return new SeededCursor(earlier, rows.open(parts), later);
    }
  }
}
