package dev.gallop.asof.syntax;

import dev.gallop.datasource.sql.Scala;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/** Reports a mistake in a query as Spark reports its own. */
final class Mistakes {
  private Mistakes() {}

  /** Always throws. The exception is checked in Java, but Spark's rules declare none. */
  static RuntimeException raise(String message, Option<Object> line, Option<Object> column) {
    return ExceptionUtils.<RuntimeException>rethrow(
        new AnalysisException(
            message,
            line,
            column,
            Scala.option(null),
            Scala.option(null),
            Scala.map(Map.of()),
            new QueryContext[0]));
  }

  static RuntimeException raise(String message, LogicalPlan at) {
    return raise(message, at.origin().line(), at.origin().startPosition());
  }
}
