package dev.gallop.asof.syntax;

import dev.gallop.asof.logical.UnresolvedAsOf;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * How an as-of join is written as an ordinary one. Its condition is {@code marker = (match) OR on},
 * where the marker is a column that does not exist. Spark leaves such a join alone until {@link
 * ResolveAsOf} replaces it, and without Gallop it is an error rather than other rows.
 */
public final class Markers {
  /** With "ON", the quotes and "=", as long as the MATCH_CONDITION that it replaces. */
  public static final String MATCH = "ASOF JOIN";

  /** From the API, in a filter on {@code coalesce(marker, match AND tolerance, on)}. */
  public static final String DIRECTED = "ASOF JOIN DIRECTED";

  /** The same, with a backward match that stands for both directions. */
  public static final String NEAREST = "ASOF JOIN NEAREST";

  /** Starts a column name that holds the list of a USING clause, less its last bracket. */
  static final String USING = "\uE000";

  /** Stands for a backquote in that list. */
  static final char QUOTE = '\uE001';

  private Markers() {}

  /** What a marker says of its join, or null for any other expression. */
  static UnresolvedAsOf.@Nullable Form formOf(Expression expression) {
    return switch (nameOf(expression)) {
      case MATCH -> UnresolvedAsOf.Form.SQL;
      case DIRECTED -> UnresolvedAsOf.Form.DIRECTED;
      case NEAREST -> UnresolvedAsOf.Form.NEAREST;
      default -> null;
    };
  }

  /** The bracketed list, if the expression stands for a USING clause. */
  static @Nullable String usingList(Expression expression) {
    String name = nameOf(expression);
    return name.startsWith(USING) ? name.substring(1).replace(QUOTE, '`') + ")" : null;
  }

  private static String nameOf(Expression expression) {
    return expression instanceof UnresolvedAttribute column && column.nameParts().size() == 1
        ? column.nameParts().head()
        : "";
  }
}
