package dev.gallop.core.sort;

import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.Vector;
import java.util.List;

/**
 * Which of some rows' columns they are ordered by, most significant first.
 *
 * @param nulls what a null becomes in a cursor's keys. Nulls always sort first
 */
public record SortKey(
    List<Integer> columns, List<KeyPart.Kind> kinds, List<KeyEncoder.NullAs> nulls) {
  Vector[] pick(Vector[] all) {
    return columns.stream().map(column -> all[column]).toArray(Vector[]::new);
  }
}
