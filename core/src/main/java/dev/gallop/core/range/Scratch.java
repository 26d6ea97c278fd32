package dev.gallop.core.range;

import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;

/** One thread's arrays for values that last only as long as a call. */
final class Scratch {
  private final IntVector ints = new IntVector();
  private final LongVector longs = new LongVector();

  int[] ints(int count) {
    return ints.resize(count);
  }

  long[] longs(int count) {
    longs.clear();
    return longs.extend(count);
  }
}
