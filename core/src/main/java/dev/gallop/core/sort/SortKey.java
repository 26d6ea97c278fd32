package dev.gallop.core.sort;

import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Vector;
import java.util.Arrays;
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

  /** The keys of all of some rows, which may be in the scratch vectors. */
  public Vector[] read(Rows rows, Vector[] scratch) {
    Vector[] keys = new Vector[scratch.length];
    Arrays.setAll(keys, part -> rows.column(columns.get(part), scratch[part]));
    return keys;
  }

  public Vector[] pick(Vector[] all) {
    return columns.stream().map(column -> all[column]).toArray(Vector[]::new);
  }
}
