package dev.gallop.core.range;

/**
 * Finds, going down from a position, the rows whose y is at most a limit. Each row links to the
 * nearest one before it that has a smaller y. The links form a tree, and a second pointer skips up
 * it as in Myers, "An applicative random-access stack" (1983), so the next match is O(log n) steps
 * away however the intervals nest.
 */
final class IntervalLinks {
  private static final int NONE = -1;

  /** For each position: its y, and the least y before it in its group. */
  private final long[] nodes;

  /** For each position: its link, and its skip pointer. */
  private final int[] links;

  IntervalLinks(long[] y, int[] groupStarts) {
    int size = groupStarts[groupStarts.length - 1];
    this.nodes = new long[2 * Math.max(1, size)];
    this.links = new int[2 * size];
    // The path from the root to the last row, and for each depth the depth that it skips to.
    int[] path = new int[size];
    int[] skips = new int[size];
    for (int group = 0; group + 1 < groupStarts.length; group++) {
      int depth = 0;
      for (int position = groupStarts[group]; position < groupStarts[group + 1]; position++) {
        nodes[2 * position] = y[position];
        nodes[2 * position + 1] = depth == 0 ? Long.MAX_VALUE : y[path[0]];
        while (depth > 0 && y[path[depth - 1]] >= y[position]) {
          depth--;
        }
        path[depth] = position;
        if (depth > 0) {
          int parent = depth - 1;
          int far = skips[parent];
          skips[depth] = parent - far == far - skips[far] ? skips[far] : parent;
        }
        links[2 * position] = depth == 0 ? NONE : path[depth - 1];
        links[2 * position + 1] = path[skips[depth++]];
      }
    }
  }

  long byteSize() {
    return (long) Long.BYTES * nodes.length + (long) Integer.BYTES * links.length;
  }

  Search newSearch(SortedAxis axis, int capacity) {
    return new Walk(axis, capacity);
  }

  /** The nearest match before a position that is none. There must be one. */
  private int matchBefore(int start, long limit) {
    int position = start;
    do {
      int far = links[2 * position + 1];
      position = nodes[2 * far] > limit ? far : links[2 * position];
    } while (nodes[2 * position] > limit);
    return position;
  }

  private final class Walk extends Search {
    private final SortedAxis axis;

    Walk(SortedAxis axis, int capacity) {
      super(capacity);
      this.axis = axis;
    }

    /** Keeps just the probes that have a match, and brings their first nodes into the cache. */
    @Override
    void locate() {
      locateByX(axis);
      int[] rows = probes.rows;
      long[] limits = probes.y;
      // In one loop with the next, each load would wait for the cache miss before it.
      for (int probe = 0; probe < probes.count; probe++) {
        int node = 2 * Math.max(0, to[probe] - 1);
        long limit = limits[probe];
        to[probe] &= ~(Longs.lessMask(limit, nodes[node]) & Longs.lessMask(limit, nodes[node + 1]));
      }
      int kept = 0;
      for (int probe = 0; probe < probes.count; probe++) {
        int start = from[probe];
        int end = to[probe];
        rows[kept] = rows[probe];
        limits[kept] = limits[probe];
        from[kept] = start;
        to[kept] = end;
        kept -= (start - end) >> 31;
      }
      probes.count = kept;
    }

    /** A range that is not empty always holds a match. */
    @Override
    int collect(int probe, int[] out, int start, int end) {
      long limit = probes.y[probe];
      int position = to[probe];
      int count = start;
      do {
        position--;
        if (nodes[2 * position] > limit) {
          position = matchBefore(position, limit);
        }
        out[count++] = position;
        if (nodes[2 * position + 1] > limit) {
          position = from[probe];
        }
      } while (position > from[probe] && count < end);
      to[probe] = position;
      return count;
    }
  }
}
