package dev.gallop.core.range;

import dev.gallop.core.join.Matches;
import java.util.function.IntPredicate;

/**
 * Finds the build rows that match some probes, a round at a time. Each probe gets a range of
 * positions, and then walks down from its end.
 */
abstract class Search {
  /** The first round's pairs of a probe that needs one match. Each further round doubles them. */
  private static final int FIRST_QUOTA = 4;

  /** How many of a probe's pairs are wanted. */
  enum Wanted {
    ALL,
    /** One, because nothing further is tested. */
    ONE,
    UNTIL_ACCEPTED
  }

  /** For each probe, what is left of its range. */
  final int[] from;

  final int[] to;

  final Scratch scratch = new Scratch();
  Points probes = new Points();

  /** The first probe that is not finished. */
  int next;

  private int quota;

  Search(int capacity) {
    this.from = new int[capacity];
    this.to = new int[capacity];
  }

  /** Gives each probe its range. It may drop those that match nothing. */
  abstract void locate();

  /**
   * Writes a probe's next matches from {@code count} on, and shortens its range.
   *
   * @return the new count, which is {@code limit} unless the range is now empty
   */
  abstract int collect(int probe, int[] out, int count, int limit);

  final void start(Points newProbes) {
    probes = newProbes;
    next = 0;
    quota = FIRST_QUOTA;
    locate();
  }

  final boolean isFinished() {
    return next >= probes.count;
  }

  /** Finds the next pairs, if any. {@code isMatched} tells of a row what earlier rounds found. */
  final void find(Wanted wanted, IntPredicate isMatched, Matches out) {
    out.single = true;
    out.count = wanted == Wanted.ALL ? findAll(out) : findSome(wanted, isMatched, out);
  }

  /** Fills the matches with pairs, and returns how many there are. */
  int findAll(Matches out) {
    int count = 0;
    int probe = next;
    while (probe < probes.count && count < out.capacity()) {
      count = addPairs(probe, out, count, out.capacity());
      probe += to[probe] <= from[probe] ? 1 : 0;
    }
    next = probe;
    return count;
  }

  final int addPairs(int probe, Matches out, int count, int limit) {
    int end = collect(probe, out.rightFrom, count, limit);
    int row = probes.rows[probe];
    for (int pair = count; pair < end; pair++) {
      out.left[pair] = row;
    }
    return end;
  }

  private int findSome(Wanted wanted, IntPredicate isMatched, Matches out) {
    int count = 0;
    for (; next < probes.count && count < out.capacity(); next++) {
      if (!isMatched.test(probes.rows[next])) {
        int limit = Math.min(out.capacity(), count + (wanted == Wanted.ONE ? 1 : quota));
        count = addPairs(next, out, count, limit);
        if (wanted == Wanted.UNTIL_ACCEPTED && to[next] > from[next]) {
          quota = Math.min(out.capacity(), 2 * quota);
          break;
        }
      }
      quota = FIRST_QUOTA;
    }
    return count;
  }

  /** Makes each range the positions of the probe's group whose x is at most its own. */
  final void locateByX(SortedAxis axis) {
    axis.findEnds(probes.groups, probes.x, probes.count, to, scratch);
    for (int probe = 0; probe < probes.count; probe++) {
      from[probe] = axis.start(probes.groups[probe]);
    }
  }
}
