package dev.gallop.core.range;

import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.key.KeySorter;
import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.io.Serializable;
import java.util.List;

/**
 * Numbers in the order of byte strings. A known string has an odd rank of its own, and all others
 * share the even rank between their two known neighbours.
 */
final class Ranks implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Keys known = new Keys();

  /** Knows the values of a vector, and writes the rank of each. */
  Ranks(Vector values, long[] out) {
    Selection order = new KeySorter().sort(encode(values), known);
    for (int i = 0, first = 0; i < known.size(); i++) {
      first = known.compare(first, known, i) == 0 ? first : i;
      out[order.get(i)] = 2L * first + 1;
    }
  }

  void rank(Vector values, long[] out) {
    Keys keys = encode(values);
    for (int row = 0; row < keys.size(); row++) {
      int low = 0;
      for (int high = known.size(); low < high; ) {
        int middle = (low + high) >>> 1;
        if (known.compare(middle, keys, row) < 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      out[row] = 2L * low + (low < known.size() && known.compare(low, keys, row) == 0 ? 1 : 0);
    }
  }

  long byteSize() {
    return known.byteSize();
  }

  private static Keys encode(Vector values) {
    Keys keys = new Keys();
    new KeyEncoder(List.of(KeyPart.Kind.BYTES.anyValue().withoutNulls()))
        .encode(new Vector[] {values}, List.of(KeyEncoder.NullAs.FIRST_NULL), keys);
    return keys;
  }
}
