package dev.gallop.range;

import dev.gallop.core.range.Inequality;
import dev.gallop.datasource.sql.ValueType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * {@code low <= high + slack} on the ordinals of two terms, one from each side of a join. It holds
 * wherever the predicate that it was derived from does.
 *
 * @param exact whether the predicate holds wherever all its bounds do
 */
record Bound(Term low, Term high, long slack, boolean exact, List<SafeRange> safeRanges) {
  /**
   * One side's part.
   *
   * @param open whether the bound holds where the value is null
   */
  record Term(Expression value, Origin origin, boolean open) {
    boolean isSameAs(Term other) {
      return value.semanticEquals(other.value);
    }
  }

  Term term(Origin side) {
    return low.origin == side ? low : high;
  }

  Bound with(Term term) {
    return term.origin == low.origin
        ? new Bound(term, high, slack, exact, safeRanges)
        : new Bound(low, term, slack, exact, safeRanges);
  }

  Bound inexact() {
    return new Bound(low, high, slack, false, safeRanges);
  }

  /** The bound as a search sees it. */
  Inequality toInequality(Origin probe) {
    return probe == high.origin
        ? new Inequality(Inequality.Direction.AT_MOST, slack, describe(high), describe(low))
        : new Inequality(Inequality.Direction.AT_LEAST, -slack, describe(low), describe(high));
  }

  private static Inequality.Term describe(Term term) {
    return new Inequality.Term(ValueType.of(term.value.dataType()).keyKind(), term.open);
  }
}
