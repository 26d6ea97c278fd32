package dev.gallop.core.range;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The greatest x and y among the probes of each slab. Covering a probe twice changes nothing, so a
 * task that runs again does no harm.
 */
public final class Reach implements Serializable {
  private static final long serialVersionUID = 1L;

  private final boolean[] used;
  private final long[] x;
  private final long[] y;

  /** The greatest y of each slab and all later ones. Only {@link #add} keeps it up. */
  private final long[] yOnwards;

  public Reach(int slabs) {
    this.used = new boolean[slabs];
    this.x = new long[slabs];
    Arrays.fill(x, Long.MIN_VALUE);
    this.y = x.clone();
    this.yOnwards = x.clone();
  }

  public void add(Reach other) {
    long onwards = Long.MIN_VALUE;
    for (int slab = used.length - 1; slab >= 0; slab--) {
      if (other.used[slab]) {
        cover(slab, other.x[slab], other.y[slab]);
      }
      onwards = Math.max(onwards, y[slab]);
      yOnwards[slab] = onwards;
    }
  }

  public boolean isEmpty() {
    return IntStream.range(0, used.length).noneMatch(slab -> used[slab]);
  }

  public boolean contains(Reach other) {
    return IntStream.range(0, used.length)
        .allMatch(slab -> !other.used[slab] || covers(slab, other.x[slab], other.y[slab]));
  }

  void cover(int slab, long probeX, long probeY) {
    used[slab] = true;
    x[slab] = Math.max(x[slab], probeX);
    y[slab] = Math.max(y[slab], probeY);
  }

  boolean covers(int slab, long pointX, long pointY) {
    return used[slab] && pointX <= x[slab] && pointY <= y[slab];
  }

  boolean mayCoverFrom(int slab, long pointY) {
    return slab < used.length && pointY <= yOnwards[slab];
  }
}
