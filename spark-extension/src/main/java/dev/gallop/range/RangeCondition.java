package dev.gallop.range;

import dev.gallop.core.key.KeyPart;
import dev.gallop.core.range.Inequality;
import dev.gallop.plan.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * A join's condition, less its equality keys, taken apart.
 *
 * @param bounds the one or two that are searched by
 * @param guards the conjuncts that read one side, in their order
 * @param rest what the bounds and the guards leave undecided
 */
record RangeCondition(
    AttributeSet leftColumns,
    Shape shape,
    List<Bound> bounds,
    List<Expression> guards,
    @Nullable Expression rest) {

  /** Null if the condition implies no bound. */
  static @Nullable RangeCondition of(Expression condition, AttributeSet leftColumns) {
    Bounds derivation = new Bounds(leftColumns);
    List<Expression> conjuncts = Plans.conjuncts(condition);
    List<List<Bound>> implied = conjuncts.stream().map(derivation::of).toList();
    List<Bound> all = implied.stream().flatMap(List::stream).toList();
    if (all.isEmpty()) {
      return null;
    }
    Shape shape = Shape.ONE_INEQUALITY;
    List<Bound> chosen = List.of(all.get(0));
    for (int first = 0; first < all.size(); first++) {
      for (Bound second : all.subList(first + 1, all.size())) {
        Shape candidate = Shape.of(all.get(first), second);
        if (candidate.compareTo(shape) > 0) {
          shape = candidate;
          chosen = List.of(all.get(first), second);
        }
      }
    }
    List<Expression> guards = new ArrayList<>();
    List<Expression> rest = new ArrayList<>();
    for (int i = 0; i < conjuncts.size(); i++) {
      List<Bound> own = implied.get(i);
      if (derivation.originOf(conjuncts.get(i)).isOneSide()) {
        guards.add(conjuncts.get(i));
      } else if (own.isEmpty()
          || !own.stream().allMatch(Bound::exact)
          || !chosen.containsAll(own)) {
        rest.add(conjuncts.get(i));
      }
    }
    return new RangeCondition(leftColumns, shape, chosen, guards, Plans.allOf(rest));
  }

  /** The bounds in the order of a search's axes: an upper limit on the build side comes first. */
  List<Bound> boundsFor(Origin probe) {
    return bounds.stream()
        .sorted(Comparator.comparing(bound -> bound.high().origin() != probe))
        .toList();
  }

  /** Whether a side is limited from above and from below by one term. */
  boolean isPoint(Origin side) {
    return bounds.size() == 2
        && bounds.get(0).low().origin() != bounds.get(1).low().origin()
        && bounds.get(0).term(side).isSameAs(bounds.get(1).term(side));
  }

  List<Inequality> inequalities(Origin probe) {
    return boundsFor(probe).stream().map(bound -> bound.toInequality(probe)).toList();
  }

  /** A side's terms, in the order of the axes. */
  List<Expression> terms(Origin side, Origin probe) {
    return boundsFor(probe).stream().map(bound -> bound.term(side).value()).toList();
  }

  /**
   * Whether the bounds compare intervals of numbers, none of them open, so that zones tell much.
   */
  boolean suitsZones() {
    return shape.compareTo(Shape.OVERLAP) >= 0
        && inequalities(Origin.LEFT).stream()
            .flatMap(inequality -> Stream.of(inequality.probe(), inequality.build()))
            .noneMatch(term -> term.open() || term.kind() == KeyPart.Kind.BYTES);
  }

  /** A side's intervals, or just the one term of its points. */
  List<Expression> startAndEnd(Origin side) {
    return terms(side, side.other()).stream().distinct().toList();
  }

  List<Expression> guards(Origin side) {
    return guards.stream().filter(guard -> Origin.of(guard, leftColumns) == side).toList();
  }

  /** The left side also checks those of constants. */
  List<SafeRange> safeRanges(Origin side) {
    return bounds.stream()
        .flatMap(bound -> bound.safeRanges().stream())
        .filter(
            safe -> (Origin.of(safe.term(), leftColumns) == Origin.RIGHT) == (side == Origin.RIGHT))
        .distinct()
        .toList();
  }
}
