package dev.gallop.core.zone;

import dev.gallop.core.key.Key;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.key.KeySorter;
import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Selection;
import java.util.ArrayList;
import java.util.List;

/** Cuts the key space at points that any number of inputs share. */
public final class Splitters {
  private Splitters() {}

  /**
   * At most {@code count} adjoining ranges that cover all keys, with about the same number of rows
   * in each. Half of a zone's rows are taken to lie at each of its bounds.
   */
  public static List<KeyRange> cut(List<Zones> inputs, int count) {
    Keys bounds = new Keys();
    IntVector weights = new IntVector();
    inputs.forEach(zones -> zones.appendBounds(bounds, weights));
    Keys sorted = new Keys();
    Selection order = new KeySorter().sort(bounds, sorted);

    List<KeyRange> ranges = new ArrayList<>();
    double remaining = 2.0 * inputs.stream().mapToLong(Zones::totalRows).sum();
    Key from = null;
    long weight = 0;
    for (int i = 1; i < sorted.size() && ranges.size() < count - 1; i++) {
      weight += weights.get(order.get(i - 1));
      boolean isFull = weight >= remaining / (count - ranges.size());
      if (isFull && sorted.get(i - 1).isBefore(sorted.get(i))) {
        Key until = sorted.get(i).copy();
        ranges.add(new KeyRange(from, until));
        from = until;
        remaining -= (double) weight;
        weight = 0;
      }
    }
    ranges.add(new KeyRange(from, null));
    return ranges;
  }
}
