package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each way to write a range condition is recognised, and keeps Spark's answer at its edges. */
final class RangeSpellingTest extends RangeTest {
  private static final String BAND = "a band";
  private static final String POINTS = "points in intervals";
  private static final String OVERLAP = "overlapping intervals";
  private static final String ONE = "one inequality";
  private static final String ANSI = "spark.sql.ansi.enabled";

  private int checks;

  @Test
  void integers() {
    sides("n, nullif(n + m * 3 - 2, 9) e, int(n) i, m");
    checkAll(
        BAND,
        "r.n BETWEEN l.n - 2 AND l.n + 3",
        "NOT (l.i + 2 < r.n OR 1 + r.n <= l.i)",
        "abs(l.n - r.n) < 3",
        "r.i - l.i BETWEEN -1 AND 2",
        "l.n - r.n = 4",
        "l.n + r.n BETWEEN 3 AND 5",
        "abs(l.n - r.n) / 4 <= 0.75",
        "(l.n - r.n) DIV 4 BETWEEN 0 AND 1",
        "abs(l.i - r.i) <= 2.5");
    checkAll(
        POINTS,
        "l.n BETWEEN r.n AND r.e",
        "abs(l.n - r.n) <= r.m",
        "l.n >= r.n AND (r.e IS NULL OR l.n < r.e)",
        "(r.n IS NULL OR l.n >= r.n) AND (l.n < r.e OR r.e IS NULL)",
        "l.n >= r.n AND (r.m = 2 OR l.n < r.e)",
        "l.n >= r.n AND l.n < coalesce(r.e, 1000)",
        "l.n BETWEEN r.n AND coalesce(r.e, l.n)",
        "l.n BETWEEN r.n AND r.n + (SELECT max(m) FROM l)");
    checkAll(
        OVERLAP,
        "l.n < r.e AND l.e > r.n",
        "greatest(l.n, r.n) < least(l.e, r.e)",
        "least(l.e, r.e) - greatest(l.n, r.n) >= 2");
    checkAll(ONE, "l.n > r.n + 30", "l.n <= r.n + l.m - 40 AND l.n < r.i - 35", "l.n - r.n > 30");
  }

  @Test
  void floatsAndDecimals() {
    sides(
        "m, double(CASE WHEN n > 27 THEN 'NaN' WHEN n = 27 THEN 'Inf' WHEN n < -27 THEN '-Inf'"
            + " WHEN n = 1 THEN '-0.0' ELSE string(n / 10) END) d, float(n / 10) f,"
            + " CAST(n / 10 AS DECIMAL(6, 2)) s, CAST(n / 7 AS DECIMAL(38, 18)) w");
    checkAll(BAND, "abs(l.s - r.s) < 0.3");
    checkAll(
        POINTS,
        "abs(l.d - r.d) <= 0.7",
        "r.d BETWEEN l.d - 0.2 AND l.d",
        "abs(l.f - r.f) <= float(0.3)",
        "abs(l.d - r.d) <= r.d",
        "abs(l.w - r.s) <= 0.3",
        "r.w BETWEEN l.w - 0.2 AND l.w + 0.3");
    checkAll(OVERLAP, "l.d - r.d BETWEEN 0.3 AND 0.7");
    checkAll(ONE, "l.d > r.d", "l.d - r.d >= l.d / 2");
  }

  /** The clocks of the session's zone go back among these times. */
  @Test
  void datesAndTimestamps() {
    sides(
        "date_add(DATE'2020-01-31', int(n)) d,"
            + " timestamp_seconds(1604205000 + n * 1200 + (m - 1) * 86400) t");
    checkAll(
        BAND,
        "r.t BETWEEN l.t - INTERVAL 30 MINUTES AND l.t + INTERVAL 1 HOUR",
        "l.t - r.t BETWEEN INTERVAL 0 SECONDS AND INTERVAL 40 MINUTES",
        "abs(unix_timestamp(l.t) - unix_timestamp(r.t)) <= 2400",
        "abs(bigint(l.t - r.t)) <= 1200",
        "timestampdiff(HOUR, l.t, r.t) BETWEEN 0 AND 1",
        "datediff(l.d, r.d) BETWEEN 0 AND 2",
        "abs(l.d - r.d) < INTERVAL 36 HOURS",
        "r.d BETWEEN date_sub(l.d, 1) AND l.d + INTERVAL 2 DAYS");
    checkAll(
        POINTS,
        "r.t BETWEEN l.t + INTERVAL 23 HOURS AND l.t + INTERVAL 1 DAY",
        "r.d BETWEEN l.d AND l.d + INTERVAL 1 MONTH");
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    checkAll(BAND, "r.t BETWEEN l.t + INTERVAL 23 HOURS AND l.t + INTERVAL 1 DAY");
  }

  @Test
  void strings() {
    String text =
        "concat(IF(m = 0, 'Common prefix ', 'common prefix '), lpad(%s + 40, 2, '0'), 'é')";
    sides(text.formatted("n") + " s, " + text.formatted("n + m") + " e");
    checkAll(POINTS, "l.s >= r.s AND l.s < r.e", "binary(l.s) BETWEEN binary(r.s) AND binary(r.e)");
    if (!spark.version().startsWith("3.")) {
      checkAll(POINTS, "l.s COLLATE UTF8_LCASE BETWEEN r.s AND r.e");
      checkAll(ONE, "l.s COLLATE UNICODE_CI > r.e");
    }
  }

  @Test
  void overflowWrapsAsInSpark() {
    spark.conf().set(ANSI, false);
    sides(
        "int(CASE WHEN n > 24 THEN 2147483647 - (30 - n) WHEN n < -24 THEN -2147483648 + (30 + n)"
            + " WHEN abs(n) = 24 THEN sign(n) * 1073741824 ELSE n END) i,"
            + " CASE WHEN n > 24 THEN 9223372036854775807 - (30 - n)"
            + " WHEN n < -24 THEN -9223372036854775808 + (30 + n) ELSE n END n");
    checkAll(BAND, "r.i BETWEEN l.i - 3 AND l.i + 3", "abs(l.i - r.i) <= 4", "abs(l.n - r.n) <= 4");
    checkAll(ONE, "l.n + 3 < r.n", "l.i - r.i > 5", "l.n < r.n", "l.n > r.n");
  }

  @Test
  void overflowIsAnErrorOnlyWhereSparkHasOne() {
    spark.conf().set(ANSI, true);
    spark.conf().set(WHOLE_STAGE, true);
    sides("n, m, IF(n > 27, 9223372036854775807, n) big");
    check(query("LEFT", "l.m <> 0 AND l.n / l.m < r.n"), RANGE_JOIN, ONE);
    check(query("INNER", "l.m > r.m AND l.n / l.m < r.n AND r.n < 0"), RANGE_JOIN, "");
    check(
        query("FULL", "r.n IS NOT NULL AND r.n > l.n + 3 AND l.big + 9 > r.n"),
        RANGE_JOIN,
        POINTS,
        List.of(NO_BROADCAST));
    check(query("INNER", "l.big - 2 < r.big AND r.big <= l.big"), RANGE_JOIN, BAND);
    for (String mode : List.of("off", "force")) {
      assertThatThrownBy(() -> oracle.run(query("INNER", "r.n < l.big + 1"), mode))
          .hasMessageContaining("ARITHMETIC_OVERFLOW");
    }
  }

  @Test
  void allSixteenPairsOfOperators() {
    sides("n DIV 8 a, m b");
    List<String> operators = List.of("<", "<=", ">", ">=");
    for (String first : operators) {
      for (String second : operators) {
        checkNext("l.a " + first + " r.a AND l.b " + second + " r.b", IE_JOIN, "two inequalities");
      }
    }
  }

  /** Both sides get columns made of {@code n}, from -30 to 30 or null, and {@code m}, 0 to 3. */
  private void sides(String columns) {
    for (String side : List.of("l", "r")) {
      rows(
          side,
          """
          SELECT id, %s FROM (
            SELECT id, nullif(pmod(hash(id, '%s'), 62), 61) - 30L n, pmod(hash('%s', id), 4) m
            FROM range(0, 130, 1, 2))\
          """
              .formatted(columns, side, side));
    }
  }

  private void checkAll(String shape, String... conditions) {
    for (String condition : conditions) {
      checkNext(condition, RANGE_JOIN, shape);
    }
  }

  /** Takes the join types and the plans in turn. */
  private void checkNext(String condition, String operator, String shape) {
    String join = JOINS.get(checks % 4);
    Map<String, String> plan = checks++ % 3 == 0 ? NO_BROADCAST : Map.of(BROADCAST_LIMIT, "1g");
    Oracle.Result result = check(query(join, condition), operator, shape, List.of(plan));
    assertThat(result.rows()).as(condition).anyMatch(row -> !row.contains("null"));
  }
}
