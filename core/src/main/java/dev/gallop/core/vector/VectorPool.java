package dev.gallop.core.vector;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;

/** Spare vectors of one thread. The last one given back is taken first, while it is in cache. */
public final class VectorPool {
  /** Enough for a wide row. More would only keep memory that a burst of open zones needed. */
  private static final int MAX_SPARE = 64;

  private final List<ArrayDeque<Vector>> spare =
      Arrays.stream(Layout.values()).map(layout -> new ArrayDeque<Vector>()).toList();

  /** An empty vector. */
  public Vector take(Layout layout) {
    Vector vector = spareOf(layout).pollFirst();
    return vector == null ? layout.newVector() : vector;
  }

  public void give(Vector vector) {
    ArrayDeque<Vector> vectors = spareOf(vector.layout());
    if (vectors.size() < MAX_SPARE) {
      vector.clear();
      vectors.addFirst(vector);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  private ArrayDeque<Vector> spareOf(Layout layout) {
    return spare.get(layout.ordinal());
  }
}
