package dev.gallop.datasource.page;

import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;

/** Turns values as Parquet stores them into values as Spark sees them. */
@FunctionalInterface
public interface Conversion {
  /** For values that are stored as they are seen. Readers then decode straight to the output. */
  Conversion NONE = (stored, out) -> out.append(stored, Selection.range(0, stored.size()));

  /** Appends all rows of a vector that has no nulls. */
  void convert(Vector stored, Vector out);
}
