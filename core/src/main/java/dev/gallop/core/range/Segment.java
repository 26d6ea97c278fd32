package dev.gallop.core.range;

import dev.gallop.core.hash.KeyTable;
import dev.gallop.core.key.KeySorter;
import dev.gallop.core.memory.Reservation;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Selection;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Build rows in memory, in the order of their equality keys and then of x, with the means to search
 * them. Rows that can match nothing come last. Any number of threads may share a segment.
 */
public final class Segment {
  /** Operands, points, the sort's buffers and the index, while it is being built. */
  private static final long BUILD_ROW_BYTES = 112;

  /** The key table, should every key be distinct. */
  private static final long KEY_ROW_BYTES = 64;

  final Block rows;
  final boolean inexact;

  private final KeyTable keys;
  private final Plane plane;
  private final SortedAxis axis;
  private final IntFunction<Search> searches;
  private final long searchBytes;

  /** Takes over the rows. */
  Segment(Block rows, RangeSide side, RangeSpec spec) {
    this.rows = rows;

    this.keys = new KeyTable(spec.keys());
    this.plane = new Plane(spec.inequalities());
    Points points = new Points();
    Operands operands = side.readers().get().read(rows, 0, rows.size());
    plane.plotBuild(operands, 0, keys.newLookup().add(operands.keys(), rows.size()), points);
    this.inexact = points.inexact;

    Selection excluded =
        Selection.range(0, rows.size())
            .filter(row -> points.groups[row] == KeyTable.MISSING, new IntVector());
    points.dropMissing();
    int count = points.count;
    int[] groupStarts = groupStarts(points, keys.size());
    KeySorter sorter = new KeySorter();
    LongVector sortedX = new LongVector();
    Selection order = sorter.sort(points.x, count, sortedX);
    if (keys.size() > 1) {
      order = byGroup(order, points, groupStarts);
    }
    long[] x = keys.size() > 1 || count == 0 ? gather(points.x, order) : sortedX.values();
    long[] y = gather(points.y, order);
    if (excluded.count() > 0) {
      int[] all = new int[rows.size()];
      Selection placed = order;
      Arrays.setAll(all, i -> i < count ? points.rows[placed.get(i)] : excluded.get(i - count));
      order = Selection.of(all, 0, all.length);
    }
    rows.reorder(order);

    SortedAxis sorted = new SortedAxis(x, groupStarts);
    this.axis = sorted;
    if (spec.inequalities().size() == 1) {
      this.searches = capacity -> RunSearch.ofPrefixes(sorted, capacity);
      this.searchBytes = 0;
    } else if (spec.method() == RangeSpec.Method.IEJOIN) {
      Permutation permutation = new Permutation(y, count, sorter);
      this.searches = capacity -> permutation.newSearch(sorted, capacity);
      this.searchBytes = permutation.byteSize();
    } else if (IntStream.range(0, count).allMatch(position -> y[position] == ~x[position])) {
      this.searches = capacity -> RunSearch.ofBands(sorted, capacity);
      this.searchBytes = 0;
    } else {
      IntervalLinks links = new IntervalLinks(y, groupStarts);
      this.searches = capacity -> links.newSearch(sorted, capacity);
      this.searchBytes = links.byteSize();
    }
  }

  /** Indexes all rows of a source, or returns null if the workspace has no room for them. */
  public static @Nullable Segment ofAll(
      IndexJoin.Input build, RangeSpec spec, Workspace workspace) {
    try (RowSource source = build.source();
        Reservation reservation = new Reservation(workspace)) {
      Blocks blocks = new Blocks(build, workspace);
      Block rows = read(blocks, spec, reservation);
      return blocks.hasNext() ? null : new Segment(rows, build.side(), spec);
    }
  }

  /** As many rows as there is memory to index. */
  static Block read(Blocks blocks, RangeSpec spec, Reservation reservation) {
    long rowBytes = BUILD_ROW_BYTES + KEY_ROW_BYTES * spec.keys().size();
    return blocks.next(reservation, rowBytes, Integer.MAX_VALUE);
  }

  public long byteSize() {
    return rows.byteSize() + keys.byteSize() + plane.byteSize() + axis.byteSize() + searchBytes;
  }

  /** One thread's way to search. */
  Finder newFinder(int capacity) {
    KeyTable.Lookup lookup = keys.newLookup();
    Search search = searches.apply(capacity);
    Points points = new Points();

    return (operands, from) -> {
      plane.plotProbes(operands, from, lookup.find(operands.keys(), operands.size()), points);
      points.dropMissing();
      search.start(points);
      return search;
    };
  }

  /** Starts the search for some probes, the first of which has the row number {@code from}. */
  @FunctionalInterface
  interface Finder {
    Search start(Operands operands, int from);
  }

  /** A stable counting sort. */
  private static Selection byGroup(Selection order, Points points, int[] groupStarts) {
    int[] groups = new int[points.count];
    for (int i = 0; i < groups.length; i++) {
      groups[i] = points.groups[order.get(i)];
    }
    int[] next = groupStarts.clone();
    int[] grouped = new int[points.count];
    for (int i = 0; i < groups.length; i++) {
      grouped[next[groups[i]]++] = order.get(i);
    }
    return Selection.of(grouped, 0, grouped.length);
  }

  /** The result has at least one entry. */
  private static long[] gather(long[] values, Selection order) {
    long[] gathered = new long[Math.max(1, order.count())];
    for (int i = 0; i < order.count(); i++) {
      gathered[i] = values[order.get(i)];
    }
    return gathered;
  }

  private static int[] groupStarts(Points points, int groups) {
    if (groups == 1) {
      return new int[] {0, points.count};
    }
    int[] starts = new int[groups + 1];
    for (int point = 0; point < points.count; point++) {
      starts[points.groups[point] + 1]++;
    }
    for (int group = 0; group < groups; group++) {
      starts[group + 1] += starts[group];
    }
    return starts;
  }
}
