package dev.gallop.range;

import dev.gallop.core.range.RangeSpec;
import dev.gallop.datasource.sql.Scala;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;

/** What the chosen bounds of a join amount to, from the least telling to the most. */
enum Shape {
  ONE_INEQUALITY("one inequality"),
  TWO_INEQUALITIES("two inequalities"),
  OVERLAP("overlapping intervals"),
  POINT_IN_INTERVAL("points in intervals"),
  BAND("a band");

  private static final Pattern START =
      Pattern.compile("(.*_)?(s|lo|low|lower|min|from|begin|start)(_.*)?");

  final String description;

  Shape(String description) {
    this.description = description;
  }

  String operator() {
    return this == TWO_INEQUALITIES ? "GallopIEJoin" : "GallopRangeJoin";
  }

  RangeSpec.Method method() {
    return this == TWO_INEQUALITIES ? RangeSpec.Method.IEJOIN : RangeSpec.Method.INDEX;
  }

  /** Two bounds that say the same of the same terms count as one. */
  static Shape of(Bound first, Bound second) {
    if (first.low().origin() == second.low().origin()) {
      boolean repeats = first.low().isSameAs(second.low()) && first.high().isSameAs(second.high());
      return repeats ? ONE_INEQUALITY : TWO_INEQUALITIES;
    }
    boolean lowIsPoint = first.low().isSameAs(second.high());
    boolean highIsPoint = first.high().isSameAs(second.low());
    if (lowIsPoint || highIsPoint) {
      return lowIsPoint && highIsPoint ? BAND : POINT_IN_INTERVAL;
    }
    return areIntervals(first, second) ? OVERLAP : TWO_INEQUALITIES;
  }

  /**
   * An overlap has the form of any two opposed inequalities, so this goes by signs: each side's
   * start is compared with the other's end. A wrong guess costs a little time.
   */
  private static boolean areIntervals(Bound first, Bound second) {
    Set<String> start = names(first.low());
    Set<String> otherStart = names(second.low());
    Set<String> end = names(second.high());
    Set<String> otherEnd = names(first.high());
    if (!Collections.disjoint(start, end) || !Collections.disjoint(otherStart, otherEnd)) {
      return true;
    }
    return !start.equals(otherEnd)
        && (start.equals(otherStart)
            || end.equals(otherEnd)
            || (isTime(first) && isTime(second))
            || Stream.concat(start.stream(), otherStart.stream())
                .anyMatch(START.asMatchPredicate()));
  }

  private static boolean isTime(Bound bound) {
    DataType type = bound.low().value().dataType();
    return type instanceof DateType || Numbers.isTimestamp(type);
  }

  private static Set<String> names(Bound.Term term) {
    return Scala.find(term.value(), Attribute.class).stream()
        .map(column -> column.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }
}
