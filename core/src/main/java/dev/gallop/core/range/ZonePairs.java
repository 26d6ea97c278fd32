package dev.gallop.core.range;

import dev.gallop.core.hash.KeyTable;
import dev.gallop.core.key.KeySorter;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Tells which zones of the build side some zones of probes can match. A zone stands as one row,
 * whose terms are those of its bounds that match the most.
 */
public final class ZonePairs {
  private final Points probes = new Points();
  private final Points build = new Points();

  /** Takes two inequalities on numbers. */
  public ZonePairs(List<Inequality> inequalities, Operands probeZones, Operands buildZones) {
    Plane plane = new Plane(inequalities);
    plane.plotBuild(buildZones, 0, null, build);
    plane.plotProbes(probeZones, 0, null, probes);
  }

  /** Tests the build zones. */
  public IntPredicate reachedBy(IntStream probeZones) {
    int[] zones = probeZones.filter(zone -> probes.groups[zone] != KeyTable.MISSING).toArray();
    long[] x = IntStream.of(zones).mapToLong(zone -> probes.x[zone]).toArray();
    LongVector sorted = new LongVector();
    Selection order = new KeySorter().sort(x, x.length, sorted);
    long[] yOnwards = new long[x.length];
    long greatest = Long.MIN_VALUE;
    for (int i = x.length - 1; i >= 0; i--) {
      greatest = Math.max(greatest, probes.y[zones[order.get(i)]]);
      yOnwards[i] = greatest;
    }
    return zone -> {
      int first = Longs.firstAtLeast(sorted.values(), 0, x.length, build.x[zone]);
      return build.groups[zone] != KeyTable.MISSING
          && first < x.length
          && build.y[zone] <= yOnwards[first];
    };
  }
}
