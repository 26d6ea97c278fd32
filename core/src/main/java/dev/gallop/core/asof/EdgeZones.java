package dev.gallop.core.asof;

import dev.gallop.core.hash.KeyTable;
import dev.gallop.core.join.JoinedRows;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.core.zone.ZonedCursor;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the last or the first zone that has each group. It works inwards from that edge, and passes
 * over the zones that can hold no new group.
 */
final class EdgeZones {
  /** Files read fastest forwards, so zones are taken in blocks that double up to this size. */
  private static final int MAX_BLOCK_ZONES = 64;

  private final ZonedCursor.Skimmer skimmer;
  private final List<Integer> by;
  private final KeyTable groups;
  private final GroupReader reader;
  private final boolean wantsLast;
  private int[] zoneOf = new int[0];

  /** Values that are all among the groups found. */
  private @Nullable Vector exhausted;

  EdgeZones(ZonedCursor.Skimmer skimmer, AsOfColumns columns, KeyTable groups, EdgeRows.Edge edge) {
    this.skimmer = skimmer;
    this.by = columns.by();
    this.groups = groups;
    this.reader = new GroupReader(columns, groups);
    this.wantsLast = edge == EdgeRows.Edge.LAST;
  }

  /** Searches some ascending zones. Returns false if their groups take more than some bytes. */
  boolean run(IntVector zones, long maxBytes) {
    IntVector block = new IntVector();
    for (int done = 0, size; done < zones.size(); done += size) {
      size = Math.min(zones.size() - done, Math.min(done + 1, MAX_BLOCK_ZONES));
      Selection wanted =
          Selection.of(zones.values(), wantsLast ? zones.size() - done - size : done, size)
              .filter(this::mayHoldNewGroup, block);
      for (int i = 0; i < wanted.count(); i++) {
        int zone = wanted.get(i);
        skimmer.skim(zone, (source, rows) -> note(reader.add(source, rows), rows.count(), zone));
        if (groups.byteSize() > maxBytes) {
          return false;
        }
      }
    }
    return true;
  }

  IntStream found() {
    return IntStream.of(zoneOf).filter(zone -> zone != JoinedRows.ABSENT);
  }

  private boolean mayHoldNewGroup(int zone) {
    if (by.size() != 1 || zoneOf.length == 0) {
      return !by.isEmpty() || zoneOf.length == 0;
    }
    Vector values = skimmer.possibleValues(zone, by.get(0));
    if (values != null && values != exhausted && values.size() <= groups.size()) {
      int[] ids = groups.newLookup().find(new Vector[] {values}, values.size());
      exhausted =
          IntStream.of(ids).limit(values.size()).anyMatch(id -> id == KeyTable.MISSING)
              ? exhausted
              : values;
    }
    return values == null || values != exhausted;
  }

  private void note(int[] ids, int count, int zone) {
    int[] known = GroupReader.covering(zoneOf, groups.size());
    zoneOf = known;
    for (int row = 0; row < count; row++) {
      int other = known[ids[row]];
      known[ids[row]] =
          wantsLast ? Math.max(other, zone) : other == JoinedRows.ABSENT ? zone : other;
    }
  }
}
