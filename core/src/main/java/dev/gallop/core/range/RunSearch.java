package dev.gallop.core.range;

import dev.gallop.core.join.Matches;

/** A search where all of a probe's range matches. */
abstract class RunSearch extends Search {
  /** Writing this many pairs, whether wanted or not, is quicker than a mispredicted loop. */
  private static final int SHORT_RUN = 8;

  RunSearch(int capacity) {
    super(capacity);
  }

  /** For one inequality: a piecewise merge, in which each probe takes the start of its group. */
  static Search ofPrefixes(SortedAxis axis, int capacity) {
    return new RunSearch(capacity) {
      @Override
      void locate() {
        locateByX(axis);
      }
    };
  }

  /** For build rows whose y is their x backwards, which is to say points on a line. */
  static Search ofBands(SortedAxis axis, int capacity) {
    long[] below = new long[capacity];

    return new RunSearch(capacity) {
      @Override
      void locate() {
        for (int probe = 0; probe < probes.count; probe++) {
          below[probe] = ~probes.y[probe] - 1;
        }
        axis.findEnds(probes.groups, probes.x, probes.count, to, scratch);
        axis.findEnds(probes.groups, below, probes.count, from, scratch);
        for (int probe = 0; probe < probes.count; probe++) {
          if (probes.y[probe] == Long.MAX_VALUE) {
            from[probe] = axis.start(probes.groups[probe]);
          }
        }
      }
    };
  }

  @Override
  final int collect(int probe, int[] out, int count, int limit) {
    int first = from[probe];
    int taken = Math.max(0, Math.min(to[probe] - first, limit - count));
    for (int i = 0; i < taken; i++) {
      out[count + i] = first + i;
    }
    from[probe] = first + taken;
    return count + taken;
  }

  @Override
  final int findAll(Matches out) {
    int[] lefts = out.left;
    int[] rights = out.rightFrom;
    int count = 0;
    int probe = next;
    while (probe < probes.count && count < lefts.length) {
      int first = from[probe];
      int length = Math.max(0, to[probe] - first);
      if (length <= SHORT_RUN && count + SHORT_RUN <= lefts.length) {
        int row = probes.rows[probe++];
        for (int i = 0; i < SHORT_RUN; i++) {
          lefts[count + i] = row;
          rights[count + i] = first + i;
        }
        count += length;
      } else {
        count = addPairs(probe, out, count, lefts.length);
        probe += to[probe] <= from[probe] ? 1 : 0;
      }
    }
    next = probe;
    return count;
  }
}
