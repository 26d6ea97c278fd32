package dev.gallop.core.range;

/**
 * Finds, going down from a position, the rows whose y is at most a limit. Each row links to the
 * nearest one before it that has a smaller y. The links form a tree, and a second pointer skips up
 * it as in Myers, "An applicative random-access stack" (1983), so the next match is O(log n) steps
 * away however the intervals nest.
 */
final class IntervalLinks {

  /** A node is its y, the least y before it in its group, and its skip pointer above its link. */
  private static final int NODE = 3;

  private static final int LEAST_BEFORE = 1;
  private static final int LINKS = 2;

  private final long[] nodes;

  IntervalLinks(long[] y, int[] groupStarts) {
    int size = groupStarts[groupStarts.length - 1];
    this.nodes = new long[NODE * Math.max(1, size)];
    // The path from the root to the last row, and for each depth the depth that it skips to.
    int[] path = new int[size];
    int[] skips = new int[size];
    for (int group = 0; group + 1 < groupStarts.length; group++) {
      int depth = 0;
      for (int position = groupStarts[group]; position < groupStarts[group + 1]; position++) {
        nodes[NODE * position] = y[position];
        nodes[NODE * position + LEAST_BEFORE] = depth == 0 ? Long.MAX_VALUE : y[path[0]];
        while (depth > 0 && y[path[depth - 1]] >= y[position]) {
          depth--;
        }
        path[depth] = position;
        if (depth > 0) {
          int parent = depth - 1;
          int far = skips[parent];
          skips[depth] = parent - far == far - skips[far] ? skips[far] : parent;
        }
        nodes[NODE * position + LINKS] =
            (long) path[skips[depth]] << Integer.SIZE | path[Math.max(0, depth - 1)];
        depth++;
      }
    }
  }

  long byteSize() {
    return (long) Long.BYTES * nodes.length;
  }

  Search newSearch(SortedAxis axis, int capacity) {
    return new Walk(axis, capacity);
  }

  /** The nearest match before a position that is none. There must be one. */
  private int matchBefore(int start, long limit) {
    int position = start;
    do {
      long links = nodes[NODE * position + LINKS];
      int far = (int) (links >>> Integer.SIZE);
      position = nodes[NODE * far] > limit ? far : (int) links;
    } while (nodes[NODE * position] > limit);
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
      int count = probes.count;
      long[] found = scratch.longs(2 * count);
      for (int probe = 0; probe < count; probe++) {
        int node = NODE * Math.max(0, to[probe] - 1);
        found[2 * probe] = nodes[node];
        found[2 * probe + 1] = nodes[node + LEAST_BEFORE];
      }
      int kept = 0;
      for (int probe = 0; probe < count; probe++) {
        int start = from[probe];
        int end = to[probe];
        long limit = limits[probe];
        int none =
            Longs.lessMask(limit, found[2 * probe]) & Longs.lessMask(limit, found[2 * probe + 1]);
        rows[kept] = rows[probe];
        limits[kept] = limit;
        from[kept] = start;
        to[kept] = end;
        kept -= ((start - end) >> 31) & ~none;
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
        if (nodes[NODE * position] > limit) {
          position = matchBefore(position, limit);
        }
        out[count++] = position;
        if (nodes[NODE * position + LEAST_BEFORE] > limit) {
          position = from[probe];
        }
      } while (position > from[probe] && count < end);
      to[probe] = position;
      return count;
    }
  }
}
