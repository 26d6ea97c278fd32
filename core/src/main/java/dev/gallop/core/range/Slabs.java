package dev.gallop.core.range;

import dev.gallop.core.key.KeySorter;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides a join among tasks. Each probe goes to the one slab that its x lies in, and each build
 * row to every slab whose {@link Reach} it is within. A build row outside a slab's range of x is
 * sent there only if a probe there matches it on both inequalities, so long intervals add no more
 * copies than they add pairs.
 */
public final class Slabs implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The slab of a probe that can match nothing. */
  public static final int NONE = -1;

  /** Hears of each slab that a build row must go to. */
  @FunctionalInterface
  public interface Sink {
    void send(int row, int slab);
  }

  private final Plane plane;
  private final boolean hasY;
  private final int count;

  /** The least x of each slab but the first. */
  private final long[] cuts;

  /**
   * Cuts a sample of the probes evenly. The sample decides the balance, and never a row.
   *
   * @param weights how many probes each sampled one stands for
   */
  public Slabs(List<Inequality> inequalities, Operands sample, IntVector weights, int count) {
    this.plane = new Plane(inequalities.stream().map(Inequality::forCoarseRanks).toList());
    this.hasY = inequalities.size() > 1;
    this.count = count;
    Points points = new Points();
    // This fixes the ranks of strings. A second term that is a number may be null throughout.
    plane.plotProbes(sample, 0, null, points);
    Operands first =
        new Operands(
            sample.size(),
            sample.keys(),
            Arrays.copyOf(sample.terms(), 1),
            sample.excluded(),
            sample.unknown());
    new Plane(List.of(inequalities.get(0).forCoarseRanks())).plotProbes(first, 0, null, points);
    points.dropMissing();
    double total =
        IntStream.range(0, points.count).mapToDouble(i -> weights.get(points.rows[i])).sum();
    Selection order = new KeySorter().sort(points.x, points.count, new LongVector());
    LongVector found = new LongVector();
    double passed = 0;
    for (int i = 0; i < points.count && found.size() < count - 1; i++) {
      if (passed * count >= total * (found.size() + 1)) {
        found.add(points.x[order.get(i)]);
      }
      passed += weights.get(points.rows[order.get(i)]);
    }
    this.cuts = Arrays.copyOf(found.values(), found.size());
  }

  public int count() {
    return count;
  }

  /** For one thread. */
  public Router newRouter() {
    return new Router();
  }

  /** Finds the slabs of rows. */
  public final class Router {
    private final Points points = new Points();
    private final IntVector slabs = new IntVector();
    private final Scratch scratch = new Scratch();
    private final SortedAxis axis =
        new SortedAxis(Arrays.copyOf(cuts, cuts.length + 1), new int[] {0, cuts.length});

    private Router() {}

    /** The slab of each probe, valid until the next call. Widens the reach to cover them. */
    public int[] routeProbes(Operands probes, Reach reach) {
      plane.plotProbes(probes, 0, null, points);
      int[] found = locate();
      int[] slabOfRow = scratch.ints(probes.size());
      Arrays.fill(slabOfRow, 0, probes.size(), NONE);
      for (int point = 0; point < points.count; point++) {
        slabOfRow[points.rows[point]] = found[point];
        reach.cover(found[point], points.x[point], hasY ? points.y[point] : 0);
      }
      return slabOfRow;
    }

    /** Takes the reach of all probes. */
    public void routeBuild(Operands build, Reach reach, Sink sink) {
      plane.plotBuild(build, 0, null, points);
      int[] found = locate();
      for (int point = 0; point < points.count; point++) {
        long y = hasY ? points.y[point] : 0;
        for (int slab = found[point]; reach.mayCoverFrom(slab, y); slab++) {
          if (reach.covers(slab, points.x[point], y)) {
            sink.send(points.rows[point], slab);
          }
        }
      }
    }

    private int[] locate() {
      points.dropMissing();
      int[] found = slabs.resize(points.count);
      axis.findEnds(points.groups, points.x, points.count, found, scratch);
      return found;
    }
  }
}
