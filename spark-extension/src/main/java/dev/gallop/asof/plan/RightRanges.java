package dev.gallop.asof.plan;

import dev.gallop.core.asof.Direction;
import dev.gallop.core.key.Key;
import dev.gallop.core.key.KeyPrefix;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.scan.ZonedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Widens the ranges that tasks read of a right side in order of group and time, so that each holds
 * every row that its left rows can match.
 */
final class RightRanges {
  private RightRanges() {}

  /** To whole groups, for a search that may have to go any distance. */
  static List<KeyRange> toWholeGroups(
      List<KeyRange> ranges, KeyPrefix groups, Direction direction) {
    List<KeyRange> widened = new ArrayList<>();
    for (KeyRange range : ranges) {
      Key from = range.from();
      Key until = range.until();
      widened.add(
          new KeyRange(
              from != null && direction.looksBack() ? groups.rangeOf(from).from() : from,
              until != null && direction.looksAhead() ? groups.rangeOf(until).until() : until));
    }
    return widened;
  }

  /**
   * By the next zone that lies wholly outside, for a table with no filter. Null if such a zone may
   * turn out to be empty, because its rows may have null keys.
   */
  static @Nullable List<KeyRange> byOneZone(
      List<KeyRange> ranges, ZonedTable table, int keyCount, Direction direction) {
    Zones zones = table.zones();
    IntPredicate mayBeEmpty =
        zone ->
            zone >= 0
                && zone < zones.size()
                && IntStream.range(0, keyCount)
                    .anyMatch(key -> table.bounds(key).mayHaveNulls(table.zoneOf(zones.id(zone))));
    List<KeyRange> widened = new ArrayList<>();
    for (KeyRange range : ranges) {
      Key from = range.from();
      Key until = range.until();
      if (from != null && direction.looksBack()) {
        int zone = zones.firstFrom(from) - 1;
        while (zone >= 0 && !zones.high(zone).isBefore(from)) {
          zone--;
        }
        if (mayBeEmpty.test(zone)) {
          return null;
        }
        from = zone < 0 ? null : zones.low(zone).copy();
      }
      if (until != null && direction.looksAhead()) {
        int zone = zones.firstFrom(until);
        if (mayBeEmpty.test(zone)) {
          return null;
        }
        int beyond = zone;
        while (beyond < zones.size() && !zones.high(zone).isBefore(zones.low(beyond))) {
          beyond++;
        }
        until = beyond == zones.size() ? null : zones.low(beyond).copy();
      }
      widened.add(new KeyRange(from, until));
    }
    return widened;
  }
}
