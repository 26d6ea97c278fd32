package dev.gallop.core.range;

import dev.gallop.core.vector.IntVector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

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

  /** Cuts a sample of the probes evenly. The sample decides the balance, and never a row. */
  public Slabs(List<Inequality> inequalities, Operands sample, int count) {
    this.plane = new Plane(inequalities.stream().map(Inequality::forCoarseRanks).toList());
    this.hasY = inequalities.size() > 1;
    this.count = count;
    Points points = new Points();
    plane.plotProbes(sample, 0, null, points);
    points.dropMissing();
    Arrays.sort(points.x, 0, points.count);
    this.cuts =
        LongStream.range(1, points.count == 0 ? 1 : count)
            .map(slab -> points.x[(int) (slab * points.count / count)])
            .toArray();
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
    private final IntVector scratch = new IntVector();
    private final SortedAxis axis =
        new SortedAxis(Arrays.copyOf(cuts, cuts.length + 1), new int[] {0, cuts.length});

    private Router() {}

    /** The slab of each probe, valid until the next call. Widens the reach to cover them. */
    public int[] routeProbes(Operands probes, Reach reach) {
      plane.plotProbes(probes, 0, null, points);
      int[] found = locate();
      int[] slabOfRow = scratch.resize(probes.size());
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
      axis.findEnds(points.groups, points.x, points.count, found, scratch.resize(points.count));
      return found;
    }
  }
}
