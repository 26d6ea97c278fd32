package dev.gallop.core.key;

import dev.gallop.core.vector.Selection;
import java.io.Serializable;

/** One row of some {@link Keys}, valid for as long as they stay unchanged. */
public record Key(Keys keys, int row) implements Serializable {
  public int compare(Key other) {
    return keys.compare(row, other.keys, other.row);
  }

  public boolean isBefore(Key other) {
    return compare(other) < 0;
  }

  /** The same key in storage of its own. */
  public Key copy() {
    Keys own = new Keys();
    own.append(keys, Selection.range(row, 1));
    return new Key(own, 0);
  }
}
