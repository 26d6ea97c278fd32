package dev.gallop.core.asof;

import dev.gallop.core.cursor.Batch;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.key.Key;
import dev.gallop.core.key.KeyPrefix;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.zone.Zones;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A right side that can skip to just before a key, where a plain seek would lose the very row that
 * a backward search wants. It seeks to the last zone that lies wholly below the key. Filters may
 * have left that zone empty: the side is then opened again, and skips whole groups only.
 */
final class Approach implements Cursor {
  private final Supplier<Cursor> opener;
  private final KeyPrefix groups;
  private Cursor cursor;
  private @Nullable Zones zones;
  private int nextZone;

  /** A seek that is good only if a row turns up in this range. */
  private @Nullable KeyRange unproven;

  /** The last key returned before that seek. */
  private @Nullable Key reached;

  Approach(Supplier<Cursor> opener, @Nullable Zones zones, KeyPrefix groups) {
    this.opener = opener;
    this.zones = zones;
    this.groups = groups;
    this.cursor = opener.get();
  }

  /** Says that of the rows below a key, only the last of its group is wanted. */
  void approach(Key key) {
    Key groupStart = groups.rangeOf(key).from();
    Key floor = null;
    while (zones != null && nextZone < zones.size() && zones.low(nextZone).isBefore(key)) {
      floor = zones.high(nextZone).isBefore(key) ? zones.low(nextZone) : floor;
      nextZone++;
    }
    if (floor != null && isBefore(groupStart, floor) && isBefore(reached, floor)) {
      unproven = new KeyRange(floor, key.copy());
    } else if (groupStart != null) {
      cursor.seek(groupStart);
    }
  }

  @Override
  public void seek(Key key) {
    cursor.seek(key);
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = unproven == null ? cursor.next() : prove(unproven);
    if (batch != null && zones != null) {
      reached = batch.lastKey().copy();
    }
    return batch;
  }

  @Override
  public void close() {
    cursor.close();
  }

  private @Nullable Batch prove(KeyRange wanted) {
    unproven = null;
    Batch batch = nextFrom(wanted.from());
    if (batch != null && !wanted.endsBefore(batch.key(batch.from()))) {
      return batch;
    }
    zones = null;
    cursor.close();
    cursor = opener.get();
    // Rows with the last key come a second time, which changes no match.
    return nextFrom(reached);
  }

  private @Nullable Batch nextFrom(@Nullable Key floor) {
    if (floor == null) {
      return cursor.next();
    }
    cursor.seek(floor);
    for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
      int from = batch.keys().lowerBound(batch.from(), batch.to(), floor);
      if (from < batch.to()) {
        return batch.slice(from, batch.to());
      }
    }
    return null;
  }

  private static boolean isBefore(@Nullable Key key, Key other) {
    return key == null || key.isBefore(other);
  }
}
