package dev.gallop.core.range;

import dev.gallop.core.hash.KeyTable;
import dev.gallop.core.memory.Reservation;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Selection;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Build rows in memory, in the order of their equality keys and then of x, with the means to search
 * them. Rows that can match nothing come last. Any number of threads may share a segment.
 */
public final class Segment {
  /** Operands, points, the sort's buffers and the index, while it is being built. */
  static final long BUILD_ROW_BYTES = 112;

  /** The key table, should every key be distinct. */
  static final long KEY_ROW_BYTES = 64;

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

    int[] order = new int[rows.size()];
    for (int row = 0, end = order.length; row < order.length; row++) {
      if (points.groups[row] == KeyTable.MISSING) {
        order[--end] = row;
      }
    }
    points.dropMissing();
    int count = points.count;
    int[] groupStarts = groupStarts(points, keys.size());
    int[] next = groupStarts.clone();
    WordSorter sorter = new WordSorter();
    Selection byX = sorter.sort(points.x, count);
    long[] sortedX = sorter.sorted();
    long[] x = new long[Math.max(1, count)];
    long[] y = new long[count];
    for (int i = 0; i < count; i++) {
      int point = byX.get(i);
      int position = next[points.groups[point]]++;
      x[position] = sortedX[i];
      y[position] = points.y[point];
      order[position] = points.rows[point];
    }
    rows.reorder(Selection.of(order, 0, order.length));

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
      RowSource source, RangeSide side, RangeSpec spec, Workspace workspace) {
    try (source;
        Reservation reservation = new Reservation(workspace)) {
      Blocks blocks = new Blocks(source, side.layouts(), workspace);
      Block rows = read(blocks, spec, reservation);
      return blocks.hasNext() ? null : new Segment(rows, side, spec);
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

  private static int[] groupStarts(Points points, int groups) {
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
