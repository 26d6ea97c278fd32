package dev.gallop.core.sort;

import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.List;

/**
 * Which of some rows' columns they are ordered by, most significant first.
 *
 * @param nulls what a null becomes in a cursor's keys. Nulls always sort first
 */
public record SortKey(
    List<Integer> columns, List<KeyPart.Kind> kinds, List<KeyEncoder.NullAs> nulls) {
  /** An empty vector for each key. */
  public Vector[] newVectors() {
    return kinds.stream().map(kind -> kind.layout().newVector()).toArray(Vector[]::new);
  }

  /** Replaces the content of a vector for each key. */
  public void gather(Columns source, Selection rows, Vector[] out) {
    for (int part = 0; part < out.length; part++) {
      out[part].clear();
      source.gather(columns.get(part), rows, out[part]);
    }
  }

  public Vector[] pick(Vector[] all) {
    return columns.stream().map(column -> all[column]).toArray(Vector[]::new);
  }
}
