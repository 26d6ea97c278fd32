package dev.gallop.core.range;

import dev.gallop.core.key.KeySorter;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import java.util.Arrays;

/**
 * IEJoin, after Khayyat et al., "Lightning Fast and Space Efficient Inequality Joins" (VLDB 2015).
 * The build rows stand in the order of x, and this lists their positions in the order of y. Probes
 * come in the order of y too. Each sets the bits of the rows that its y has reached, and matches
 * the set bits up to its x.
 *
 * <p>The paper settles ties by how it sorts them. Here strictness is part of the coordinates, so
 * ties need no rule. A probe's offset in the order of x is searched for, not merged.
 */
final class Permutation {
  private final long[] sortedY;
  private final int[] positions;

  Permutation(long[] y, int count, KeySorter sorter) {
    LongVector sorted = new LongVector();
    Selection order = sorter.sort(y, count, sorted);
    this.sortedY = sorted.values();
    this.positions = new int[count];
    Arrays.setAll(positions, order::get);
  }

  long byteSize() {
    return (long) Long.BYTES * sortedY.length + (long) Integer.BYTES * positions.length;
  }

  Search newSearch(SortedAxis axis, int capacity) {
    return new Sweep(axis, capacity);
  }

  /** Starts again whenever y goes down, as it does between two blocks of {@link SweepOrder}. */
  private final class Sweep extends Search {
    private final SortedAxis axis;
    private final BitTree bits = new BitTree(positions.length);
    private int reached;
    private long lastLimit = Long.MIN_VALUE;

    Sweep(SortedAxis axis, int capacity) {
      super(capacity);
      this.axis = axis;
    }

    @Override
    void locate() {
      locateByX(axis);
    }

    @Override
    int collect(int probe, int[] out, int start, int end) {
      long limit = probes.y[probe];
      if (limit < lastLimit) {
        bits.clear();
        reached = 0;
      }
      lastLimit = limit;
      while (reached < positions.length && sortedY[reached] <= limit) {
        bits.set(positions[reached++]);
      }
      int count = bits.collect(from[probe], to[probe], out, start, end);
      to[probe] = count == end ? out[count - 1] : from[probe];
      return count;
    }
  }
}
