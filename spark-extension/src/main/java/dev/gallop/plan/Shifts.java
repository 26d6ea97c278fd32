package dev.gallop.plan;

import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DayTimeIntervalType;

/** Recognises date arithmetic whose class is named differently in each version of Spark. */
public final class Shifts {
  private Shifts() {}

  /** Whether the expression adds a day-time interval, its second child, to a timestamp. */
  public static boolean isTimestampShift(Expression expression) {
    return Set.of("TimeAdd", "TimestampAddInterval").contains(expression.nodeName())
        && expression.children().last().dataType() instanceof DayTimeIntervalType;
  }
}
