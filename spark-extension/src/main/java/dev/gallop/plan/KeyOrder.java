package dev.gallop.plan;

import dev.gallop.core.key.KeyPart;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.scan.KeyLayout;
import dev.gallop.datasource.scan.ZonedTable;
import dev.gallop.exec.InputOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An order of a join's keys, most significant first, and each table's zones under it. */
public record KeyOrder(List<KeyLayout> layouts, List<ZonedTable> tables) {
  /** Beyond this many ordered keys, only the choice of the leading one is searched. */
  private static final int MAX_PERMUTED_KEYS = 3;

  /**
   * The order that the files are closest to, which need not be that of the ON clause.
   *
   * @param wanted what each table's nulls become, by the keys' original positions
   * @param moved the same for a side that is not surveyed, if there is one
   */
  static KeyOrder best(
      List<Integer> orderedKeys,
      List<SurveyedSide> sides,
      List<InputOrder> wanted,
      @Nullable InputOrder moved) {
    List<Integer> others =
        IntStream.range(0, wanted.get(0).keys().size())
            .boxed()
            .filter(key -> !orderedKeys.contains(key))
            .toList();
    List<List<Integer>> orders = arrangements(orderedKeys);
    orders.forEach(order -> order.addAll(others));
    return orders.stream()
        .map(order -> of(order, sides, wanted, moved))
        .min(Comparator.comparingDouble(KeyOrder::overlap))
        .orElseThrow();
  }

  /** One given order. The other arguments are as for {@link #best}. */
  public static KeyOrder of(
      List<Integer> order,
      List<SurveyedSide> sides,
      List<InputOrder> wanted,
      @Nullable InputOrder moved) {
    List<KeyPart> parts = new ArrayList<>();
    for (int key : order) {
      boolean nullable =
          Stream.concat(wanted.stream(), Stream.ofNullable(moved))
              .anyMatch(side -> side.keepsNulls().get(key));
      KeyPart part =
          sides.stream().map(side -> side.range(key)).reduce(KeyPart::union).orElseThrow();
      part = moved == null ? part : part.withMargins();
      parts.add(nullable ? part : part.withoutNulls());
    }
    List<KeyLayout> layouts =
        wanted.stream()
            .map(side ->
                new KeyLayout(
                    order,
                    parts,
                    order.stream().map(side.nulls()::get).toList(),
                    order.stream().map(side.keepsNulls()::get).toList()))
            .toList();
    return new KeyOrder(
        layouts,
        IntStream.range(0, sides.size())
            .mapToObj(side -> sides.get(side).zoned(layouts.get(side)))
            .toList());
  }

  public List<Integer> keys() {
    return layouts.get(0).order();
  }

  public List<KeyPart> parts() {
    return layouts.get(0).parts();
  }

  public List<Zones> zones() {
    return tables.stream().map(ZonedTable::zones).toList();
  }

  /** The greatest of the tables' overlaps. */
  public double overlap() {
    return zones().stream().mapToDouble(Zones::overlap).max().orElseThrow();
  }

  private static List<List<Integer>> arrangements(List<Integer> keys) {
    List<List<Integer>> result = new ArrayList<>();
    for (Integer leader : keys) {
      List<Integer> rest = new ArrayList<>(keys);
      rest.removeIf(leader::equals);
      boolean permutes = rest.size() > 1 && keys.size() <= MAX_PERMUTED_KEYS;
      for (List<Integer> order : permutes ? arrangements(rest) : Collections.singletonList(rest)) {
        order.add(0, leader);
        result.add(order);
      }
    }
    return result;
  }
}
