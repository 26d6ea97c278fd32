package dev.gallop.core.key;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The keys from {@code from} up to but not including {@code until}. Null means no limit. */
public record KeyRange(@Nullable Key from, @Nullable Key until) implements Serializable {
  /** For tasks that are divided by something other than their keys. */
  public static final KeyRange ALL = new KeyRange(null, null);

  /** Whether the key is greater than all in the range. */
  public boolean endsBefore(Key key) {
    return until != null && !key.isBefore(until);
  }

  /** The first row of sorted keys that is in the range. */
  public int firstRow(Keys keys) {
    return from == null ? 0 : keys.lowerBound(0, keys.size(), from);
  }

  /** The first row of sorted keys that is past the range. */
  public int endRow(Keys keys) {
    return until == null ? keys.size() : keys.lowerBound(0, keys.size(), until);
  }
}
