package dev.gallop.ui;

import dev.gallop.core.key.Key;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.zone.Zones;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The zones of a join's sides on a grid of bounded size. Columns follow the keys, and lanes the
 * order of storage, so a sorted table is a diagonal. Each column starts at the lower bound of a
 * zone and holds about as many zones as any other, so the grid tells nothing of the keys' values.
 *
 * @param splitters the columns that a task starts at, but for the first task
 * @param labels key values, or none if they may not be shown
 */
public record ZoneChart(
    int columns,
    List<Integer> splitters,
    List<Label> labels,
    @Nullable Track left,
    @Nullable Track right) {
  static final char READ = '#';
  static final char DROPPED = '-';
  private static final char EMPTY = ' ';

  private static final int MAX_COLUMNS = 150;
  private static final int MAX_LANES = 18;
  private static final int LABELS = 5;

  /** The leading key's value where a column starts. */
  public record Label(int column, String key) {}

  /**
   * One side's zones.
   *
   * @param dropped the zones that no task reads, because they cannot match
   * @param lanes a character for each column: {@link #READ}, {@link #DROPPED} or a space
   */
  public record Track(int zones, int dropped, double overlap, List<String> lanes) {}

  /**
   * A side to draw.
   *
   * @param shares the zones that each task reads
   * @param lowText a zone's lower bound by its id, or null if keys may not be shown
   */
  record Source(Zones zones, List<Zones> shares, @Nullable IntFunction<String> lowText) {}

  /** Takes sides whose keys are in the same form as each other's and the ranges'. */
  static ZoneChart of(@Nullable Source left, @Nullable Source right, List<KeyRange> ranges) {
    List<Source> sources =
        Arrays.asList(left, right).stream()
            .filter(source -> source != null && source.zones.size() > 0)
            .toList();
    TreeMap<Key, @Nullable Supplier<String>> starts = columnStarts(sources);
    List<Key> axis = new ArrayList<>(starts.keySet());
    List<Integer> splitters =
        ranges.stream()
            .map(KeyRange::from)
            .filter(Objects::nonNull)
            .map(from -> countBefore(axis, from))
            .distinct()
            .toList();
    List<Label> labels = new ArrayList<>();
    int step = Math.max(1, (axis.size() + LABELS - 1) / LABELS);
    for (int column = 0; column < axis.size(); column += step) {
      Supplier<String> text = starts.get(axis.get(column));
      if (text != null) {
        labels.add(new Label(column, text.get()));
      }
    }
    return new ZoneChart(axis.size(), splitters, labels, track(left, axis), track(right, axis));
  }

  /** The keys that columns start at, each with its text if there is any. */
  private static TreeMap<Key, @Nullable Supplier<String>> columnStarts(List<Source> sources) {
    TreeMap<Key, @Nullable Supplier<String>> starts = new TreeMap<>(Key::compare);
    int stride = 1 + sources.stream().mapToInt(source -> source.zones.size()).sum() / MAX_COLUMNS;
    for (Source source : sources) {
      IntFunction<String> lowText = source.lowText;
      for (int zone = 0; zone < source.zones.size(); zone += stride) {
        int id = source.zones.id(zone);
        starts.put(source.zones.low(zone), lowText == null ? null : () -> lowText.apply(id));
      }
    }
    // Without a column after it, a side that ends within the other's last zone would seem not to.
    List<Key> ends = sources.stream().map(ZoneChart::end).sorted(Key::compare).toList();
    if (ends.size() == 2
        && starts.lastKey().isBefore(ends.get(0))
        && ends.get(0).isBefore(ends.get(1))) {
      starts.put(ends.get(0), null);
    }
    return starts;
  }

  private static Key end(Source source) {
    return IntStream.range(0, source.zones.size())
        .mapToObj(source.zones::high)
        .max(Key::compare)
        .orElseThrow();
  }

  private static @Nullable Track track(@Nullable Source source, List<Key> axis) {
    if (source == null) {
      return null;
    }
    Zones zones = source.zones;
    BitSet read = new BitSet();
    for (Zones share : source.shares) {
      IntStream.range(0, share.size()).forEach(zone -> read.set(share.id(zone)));
    }
    char[][] lanes = new char[Math.min(MAX_LANES, zones.size())][axis.size()];
    for (char[] lane : lanes) {
      Arrays.fill(lane, EMPTY);
    }
    for (int zone = 0, first = 0; zone < zones.size(); zone++) {
      while (first + 1 < axis.size() && !zones.low(zone).isBefore(axis.get(first + 1))) {
        first++;
      }
      boolean isNarrow = first + 1 == axis.size() || zones.high(zone).isBefore(axis.get(first + 1));
      int end = isNarrow ? first + 1 : countBefore(axis, zones.high(zone));
      char[] lane = lanes[(int) ((long) zones.id(zone) * lanes.length / zones.size())];
      char mark = read.get(zones.id(zone)) ? READ : DROPPED;
      for (int column = first; column < end; column++) {
        lane[column] = lane[column] == READ ? READ : mark;
      }
    }
    return new Track(
        zones.size(),
        zones.size() - read.cardinality(),
        zones.overlap(),
        Arrays.stream(lanes).map(lane -> new String(lane).stripTrailing()).toList());
  }

  private static int countBefore(List<Key> axis, Key key) {
    int found = Collections.binarySearch(axis, key, Key::compare);
    return found >= 0 ? found : -found - 1;
  }
}
