package dev.gallop.exec;

import java.util.List;

/**
 * An input whose tasks can be cut anew. It is made of units, such as key ranges or shuffle
 * partitions, and a task reads some neighbouring units, or a slice of one.
 */
public interface Divisible<T> {
  /** Slice {@code slice} of {@code slices} of the units from {@code from} up to {@code to}. */
  record Share(int from, int to, int slice, int slices) {
    static Share whole(int from, int to) {
      return new Share(from, to, 0, 1);
    }
  }

  /** The tasks as they were planned. */
  List<Share> shares();

  /** Starts whatever {@link #rowsByUnit} waits for. */
  default void startCounting() {}

  long[] rowsByUnit();

  /** The most slices that a unit can be cut into. */
  int maxSlices(int unit);

  Tasks<T> execute(List<Share> shares);
}
