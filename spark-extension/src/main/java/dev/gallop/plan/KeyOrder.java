package dev.gallop.plan;

import dev.gallop.core.key.KeyEncoder.NullAs;
import dev.gallop.core.key.KeyPart;
import dev.gallop.datasource.scan.KeyLayout;
import dev.gallop.datasource.scan.ZonedTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** An order of a join's keys, most significant first, and both sides' zones under it. */
record KeyOrder(KeyLayout leftLayout, KeyLayout rightLayout, ZonedTable left, ZonedTable right) {
  /** Beyond this many ordered keys, only the choice of the leading one is searched. */
  private static final int MAX_PERMUTED_KEYS = 3;

  /** The order that the files are closest to, which need not be that of the ON clause. */
  static KeyOrder best(
      EquiJoin join, List<Integer> orderedKeys, SurveyedSide left, SurveyedSide right) {
    List<Integer> others =
        IntStream.range(0, join.keys().size())
            .boxed()
            .filter(key -> !orderedKeys.contains(key))
            .toList();
    List<List<Integer>> orders = arrangements(orderedKeys);
    orders.forEach(order -> order.addAll(others));
    return orders.stream()
        .map(order -> of(join, order, left, right))
        .min(Comparator.comparingDouble(KeyOrder::overlap))
        .orElseThrow();
  }

  List<Integer> keys() {
    return leftLayout.order();
  }

  /** The greater of the two sides' overlaps. */
  double overlap() {
    return Math.max(left.zones().overlap(), right.zones().overlap());
  }

  private static List<List<Integer>> arrangements(List<Integer> keys) {
    List<List<Integer>> result = new ArrayList<>();
    for (Integer leader : keys) {
      List<Integer> rest = new ArrayList<>(keys);
      rest.remove(leader);
      boolean permutes = rest.size() > 1 && keys.size() <= MAX_PERMUTED_KEYS;
      for (List<Integer> order : permutes ? arrangements(rest) : Collections.singletonList(rest)) {
        order.add(0, leader);
        result.add(order);
      }
    }
    return result;
  }

  private static KeyOrder of(
      EquiJoin join, List<Integer> order, SurveyedSide left, SurveyedSide right) {
    List<KeyPart> parts = new ArrayList<>();
    List<NullAs> rightNulls = new ArrayList<>();
    List<Boolean> leftKeeps = new ArrayList<>();
    List<Boolean> rightKeeps = new ArrayList<>();
    for (int key : order) {
      boolean nullSafe = join.keys().get(key).nullSafe();
      leftKeeps.add(nullSafe || left.preserved());
      rightKeeps.add(nullSafe || right.preserved());
      boolean nullable = nullSafe || left.preserved() || right.preserved();
      KeyPart part = left.range(key).union(right.range(key));
      parts.add(nullable ? part : part.withoutNulls());
      rightNulls.add(nullable && !nullSafe ? NullAs.SECOND_NULL : NullAs.FIRST_NULL);
    }
    List<NullAs> leftNulls = Collections.nCopies(order.size(), NullAs.FIRST_NULL);
    KeyLayout leftLayout = new KeyLayout(order, parts, leftNulls, leftKeeps);
    KeyLayout rightLayout = new KeyLayout(order, parts, rightNulls, rightKeeps);
    return new KeyOrder(leftLayout, rightLayout, left.zoned(leftLayout), right.zoned(rightLayout));
  }
}
