package dev.gallop.range;

import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.SubtractDates;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.TimestampDiff;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * An expression as {@code (plus - minus) * multiplier / divisor}, or the absolute value of that.
 * Dates count in days, and timestamps in microseconds.
 *
 * @param exact false where the expression rounds
 * @param error the most that rounding adds or takes, beyond a float's relative error
 */
record Difference(
    Expression plus,
    Expression minus,
    BigDecimal multiplier,
    BigDecimal divisor,
    boolean absolute,
    boolean exact,
    double error,
    List<SafeRange> safeRanges) {
  /** A narrow integer's safe range lies mostly above zero, so that it holds epoch seconds. */
  private static final int NEGATIVE_SHARE = 32;

  private static final Map<String, Long> UNIT_MICROS =
      Map.of(
          "MICROSECOND", 1L,
          "MILLISECOND", TimeUnit.MILLISECONDS.toMicros(1),
          "SECOND", TimeUnit.SECONDS.toMicros(1),
          "MINUTE", TimeUnit.MINUTES.toMicros(1),
          "HOUR", TimeUnit.HOURS.toMicros(1),
          "DAY", TimeUnit.DAYS.toMicros(1),
          "WEEK", TimeUnit.DAYS.toMicros(7));

  /** Null if the expression has another form. */
  static @Nullable Difference of(Expression expression) {
    if (expression instanceof Subtract minus && minus.dataType() instanceof NumericType) {
      return ofNumbers(minus, minus.left(), minus.right());
    } else if (expression instanceof Add add && add.dataType() instanceof NumericType) {
      Expression second =
          Expressions.isInteger(add.dataType()) ? Expressions.asLong(add.right()) : add.right();
      return ofNumbers(add, add.left(), new UnaryMinus(second, true));
    } else if (expression instanceof DateDiff days) {
      int max = Integer.MAX_VALUE / 2;
      return between(days.left(), days.right(), safeRanges(days.left(), days.right(), ~max, max));
    } else if (expression instanceof SubtractDates days && !days.legacyInterval()) {
      return between(days.left(), days.right(), List.of()).times(Shifted.MICROS_PER_DAY);
    } else if (expression instanceof SubtractTimestamps span && !span.legacyInterval()) {
      return ofTimestamps(span, span.left(), span.right());
    } else if (expression instanceof TimestampDiff span) {
      Long unit = UNIT_MICROS.get(span.unit().toUpperCase(Locale.ROOT));
      Difference micros = ofTimestamps(span, span.endTimestamp(), span.startTimestamp());
      return unit == null || micros == null ? null : micros.over(BigDecimal.valueOf(unit), 1);
    }
    Difference inner =
        expression instanceof Abs
                || expression instanceof Cast
                || expression instanceof Divide
                || expression instanceof IntegralDivide
            ? of(expression.children().head())
            : null;
    return inner == null ? null : inner.within(expression);
  }

  private @Nullable Difference within(Expression outer) {
    if (outer instanceof Abs) {
      return new Difference(plus, minus, multiplier, divisor, true, exact, error, safeRanges);
    }
    if (outer instanceof Cast cast) {
      return castBy(cast);
    }
    BigDecimal by = Numbers.constant(outer.children().last());
    if (by == null || by.signum() <= 0) {
      return null;
    }
    if (outer instanceof IntegralDivide) {
      return Expressions.isInteger(outer.children().head().dataType()) ? over(by, 1) : null;
    }
    return over(by, lastDigit(outer.dataType()));
  }

  private @Nullable Difference castBy(Cast cast) {
    DataType from = cast.child().dataType();
    if (from instanceof DayTimeIntervalType interval) {
      if (cast.dataType() instanceof DayTimeIntervalType to) {
        return to.endField() >= interval.endField() ? this : null;
      }
      boolean toSeconds =
          cast.dataType() instanceof LongType
              && interval.endField() == DayTimeIntervalType.SECOND();
      return toSeconds ? over(BigDecimal.valueOf(TimeUnit.SECONDS.toMicros(1)), 1) : null;
    }
    if (Expressions.widens(cast)
        || (cast.dataType() instanceof DecimalType to && to.isWiderThan(from))) {
      return this;
    }
    return cast.dataType() instanceof DoubleType || cast.dataType() instanceof DecimalType
        ? over(BigDecimal.ONE, lastDigit(cast.dataType()))
        : null;
  }

  private Difference times(long factor) {
    BigDecimal product = multiplier.multiply(BigDecimal.valueOf(factor));
    return new Difference(plus, minus, product, divisor, absolute, exact, error, safeRanges);
  }

  private Difference over(BigDecimal by, double rounding) {
    double total = error / by.doubleValue() + rounding;
    return new Difference(
        plus, minus, multiplier, divisor.multiply(by), absolute, false, total, safeRanges);
  }

  private static Difference between(Expression plus, Expression minus, List<SafeRange> ranges) {
    return new Difference(plus, minus, BigDecimal.ONE, BigDecimal.ONE, false, true, 0, ranges);
  }

  private static Difference ofNumbers(BinaryArithmetic result, Expression plus, Expression minus) {
    DataType type = result.dataType();
    if (!Expressions.isInteger(type)) {
      Difference difference = between(plus, minus, List.of());
      boolean rounds =
          !(type instanceof DecimalType decimal)
              || decimal.precision() == DecimalType.MAX_PRECISION();
      return rounds ? difference.over(BigDecimal.ONE, lastDigit(type)) : difference;
    }
    if (result.evalMode().equals(EvalMode.ANSI())) {
      // An overflow is an error, so it never makes a pair match.
      return between(plus, minus, List.of());
    }
    long max = SafeRange.maxOf(type);
    long min = ~max / (type instanceof LongType ? 2 : NEGATIVE_SHARE);
    return between(plus, minus, safeRanges(plus, minus, min, max + min));
  }

  /** Spark subtracts what the local clocks show. */
  private static @Nullable Difference ofTimestamps(
      Expression span, Expression end, Expression start) {
    if (!Numbers.isTimestamp(end.dataType()) || !end.dataType().equals(start.dataType())) {
      return null;
    }
    if (Shifted.hasFixedClock(span, end.dataType())) {
      return between(end, start, List.of());
    }
    Option<String> zone = ((TimeZoneAwareExpression) span).timeZoneId();
    DataType local = DataTypes.TimestampNTZType;
    return between(Numbers.cast(end, local, zone), Numbers.cast(start, local, zone), List.of());
  }

  private static List<SafeRange> safeRanges(Expression plus, Expression minus, long min, long max) {
    return Stream.of(plus, minus)
        .flatMap(operand ->
            operand instanceof Greatest || operand instanceof Least
                ? Scala.<Expression>list(operand.children()).stream()
                : Stream.of(operand))
        .map(operand -> new SafeRange(operand, min, max))
        .toList();
  }

  private static double lastDigit(DataType type) {
    return type instanceof DecimalType decimal ? Math.pow(10, -decimal.scale()) : 0;
  }
}
