package dev.gallop.it;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded differential tests over type, shape, join type and plan. To search further, set the system
 * properties {@code gallop.firstSeed} and {@code gallop.seeds}.
 */
final class RandomRangeJoinTest extends RangeTest {
  /** Each turns an integer from -60 to 90 into a value of one type, keeping its order. */
  private static final List<String> TYPES =
      List.of(
          "int(%s)",
          "CASE WHEN %1$s < -57 THEN -9223372036854775808 WHEN %1$s > 57 THEN 9223372036854775807 ELSE %1$s END",
          "double(CASE WHEN %1$s > 55 THEN 'NaN' WHEN %1$s < -55 THEN '-Inf' WHEN %1$s = 1 THEN '-0.0' ELSE string(%1$s / 4) END)",
          "CAST(%s / 4 AS DECIMAL(7, 2))",
          "CAST(%s AS DECIMAL(3, 0)) * 1234567890123456789012345.5",
          "concat('long common prefix ', lpad(string(%s + 60), 3, '0'))",
          "date_add(DATE'1970-01-01', int(%s * 50))",
          "timestamp_micros(%s * 86400123456)");

  /** The marks stand for {@code <} or {@code <=}, and for {@code >} or {@code >=}. */
  private static final List<String> SHAPES =
      List.of(
          "l.lo > r.lo AND l.lo < r.hi",
          "r.lo > l.lo AND r.lo < l.hi",
          "l.lo < r.hi AND l.hi > r.lo",
          "l.lo > r.lo AND (r.hi IS NULL OR l.lo < r.hi)",
          "l.lo < r.lo AND l.hi > r.hi",
          "l.lo > r.lo AND l.hi > r.hi AND l.m < r.m");

  private static final List<String> KEYS = List.of("", "", "l.k = r.k AND ", "l.k <=> r.k AND ");
  private static final List<String> EXTRAS =
      List.of("", "", " AND (l.id + r.id) % 5 = 0", " AND l.m > 0 AND r.m < 3");

  static IntStream seeds() {
    int first = Integer.getInteger("gallop.firstSeed", 0);
    return IntStream.range(first, first + Integer.getInteger("gallop.seeds", TYPES.size()));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesSparksRows(int seed) {
    Random random = new Random(seed * 7919L);
    String order = pick(random, List.of("n", "n", "k, n", "hash(id)"));
    for (String side : List.of("l", "r")) {
      writeTable(side, TYPES.get(seed % TYPES.size()), order, random);
    }
    for (int i = 0; i < 3; i++) {
      String shape =
          pick(random, SHAPES)
              .replace("<", pick(random, List.of("<", "<=")))
              .replace(">", pick(random, List.of(">", ">=")));
      String condition = pick(random, KEYS) + shape + pick(random, EXTRAS);
      oracle.check(
          query(JOINS.get((3 * seed + i) % JOINS.size()), condition),
          List.of(settings(random)),
          result -> assertRan(result, result.nodes(IE_JOIN).isEmpty() ? RANGE_JOIN : IE_JOIN, ""));
    }
  }

  private void writeTable(String name, String type, String order, Random random) {
    String rows =
        """
        SELECT id, %s lo, %s hi, k, m FROM (
          SELECT id, IF(pmod(hash(id, %3$d), 25) = 0, NULL, pmod(hash(%3$d, id), 121) - 60L) n,
            CASE pmod(hash(id, %3$d, 1), 30) WHEN 0 THEN NULL WHEN 1 THEN 30 ELSE id %% 7 - 1 END length,
            nullif(pmod(hash(id, 2), 4), 3) k, pmod(hash(id, 3), 4) m
          FROM range(0, %4$d, 1, 1))
        ORDER BY %5$s\
        """
            .formatted(
                type.formatted("n"),
                type.formatted("(n + length)"),
                random.nextInt(1000),
                pick(random, List.of(5, 60, 200, 200)),
                order);
    table(name, pagesOf(10), rows);
  }

  private static Map<String, String> settings(Random random) {
    return Map.of(
        Oracle.BATCH_SIZE,
        pick(random, List.of("1", "2", "7", "4096")),
        Oracle.ADAPTIVE,
        pick(random, List.of("true", "false")),
        Oracle.TASK_MEMORY,
        pick(random, List.of("1g", "1g", "4k")),
        BROADCAST_LIMIT,
        pick(random, List.of("-1", "-1", "10m")));
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
