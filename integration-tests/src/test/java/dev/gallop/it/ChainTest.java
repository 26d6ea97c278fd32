package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Order that is carried through joins, aggregates, windows and unions. */
final class ChainTest extends SparkTest {
  private static final List<Map<String, String>> WAYS =
      List.of(Map.of(Oracle.ADAPTIVE, "false", Oracle.BATCH_SIZE, "3"), Map.of());

  ChainTest() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    spark.conf().set("spark.sql.files.maxPartitionBytes", "3k");
    ordered("a", "nullif(id DIV 2, 4)", 600);
    ordered("b", "nullif(id * 2 DIV 3, 6) + 50", 450);
    ordered("c", "nullif(id * 3, 9)", 150);
  }

  private void ordered(String name, String key, int rows) {
    table(
        name,
        pagesOf(25),
        "SELECT " + key + " k, id % 5 " + name + "v FROM range(0, " + rows + ", 1, 1)");
  }

  private static void shufflesNothing(Oracle.Result result) {
    result.assertMerged();
    assertThat(result.names()).as("%s", result.plan()).doesNotContain("Exchange", "GallopExchange");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a JOIN b USING (k) JOIN c USING (k)",
        "a LEFT JOIN b ON a.k = b.k AND av < bv FULL JOIN c ON c.k = a.k",
        "c LEFT JOIN (SELECT b.k, av FROM a RIGHT JOIN b ON a.k = b.k) x ON c.k = x.k",
        "(SELECT * FROM a ANTI JOIN c USING (k)) JOIN (SELECT * FROM b SEMI JOIN a USING (k)) USING (k)",
        "(SELECT k, av + bv s FROM a JOIN b USING (k)) JOIN c USING (k)",
        "(SELECT * FROM a UNION ALL SELECT * FROM b) RIGHT JOIN c USING (k)"
      })
  void joinsStayInPlace(String from) {
    Oracle.Result result = oracle.check("SELECT * FROM " + from, WAYS);
    assertThat(result.decisions()).hasSameSizeAs(result.nodes("GallopMergeJoin"));
    oracle.checkAuto("SELECT * FROM " + from);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, sum(av) s, count(DISTINCT av) FROM a GROUP BY k HAVING s > 2",
        "SELECT DISTINCT k, av FROM a",
        "SELECT * FROM (SELECT k, row_number() OVER (PARTITION BY k ORDER BY av) n FROM a) WHERE n = 1",
        "SELECT k, count(*) FROM (SELECT k FROM a UNION ALL SELECT k FROM c) GROUP BY k",
        "SELECT k, max(av) FROM a LEFT JOIN c USING (k) GROUP BY k"
      })
  void workOnTheKeyBeforeAJoinStaysInPlace(String side) {
    for (String type : List.of("INNER", "FULL")) {
      oracle.check(
          "SELECT * FROM (" + side + ") l " + type + " JOIN b ON l.k = b.k",
          WAYS,
          ChainTest::shufflesNothing);
    }
  }

  @Test
  void workOnTheKeyAfterAJoinNeedsNoExchangeOrSort() {
    spark.table("a").dropDuplicates("k").select("k").createOrReplaceTempView("once");
    for (String query :
        List.of(
            "SELECT k, count(*) FROM %s GROUP BY k",
            "SELECT DISTINCT k FROM %s",
            "SELECT k, sum(bv) OVER (PARTITION BY k) FROM %s",
            "SELECT k, bv FROM %s ORDER BY k")) {
      Oracle.Result result =
          oracle.check(String.format(query, "a JOIN b USING (k) JOIN c USING (k)"));
      assertThat(result.names()).doesNotContain("Exchange", "Sort");
    }
    oracle.check("SELECT * FROM once JOIN b USING (k)", WAYS, ChainTest::shufflesNothing);
  }

  @Test
  void otherKeysAreShuffled() {
    for (String query :
        List.of(
            "SELECT * FROM a LEFT JOIN b ON a.k = b.k JOIN c ON c.k <=> b.k",
            "SELECT * FROM a RIGHT JOIN b ON a.k = b.k JOIN c ON c.k <=> b.k",
            "SELECT * FROM (SELECT a.k, bv, count(*) FROM a JOIN b ON a.k = b.k AND av = bv GROUP BY 1, 2) g JOIN c ON g.k = c.k AND bv = cv",
            "SELECT * FROM a FULL JOIN b USING (k) JOIN c USING (k)",
            "SELECT * FROM (SELECT av, min(k) k FROM a GROUP BY av) JOIN c USING (k)")) {
      assertThat(oracle.check(query, WAYS, Oracle.Result::assertMerged).belowJoin())
          .contains("GallopExchange");
    }
  }

  @Test
  void seeksPassDownAChain() {
    spark.conf().unset("spark.sql.files.maxPartitionBytes");
    ordered("a", "id", 5000);
    ordered("b", "id", 5000);
    table("c", "VALUES 10L, 4000L t(k)");
    Oracle.Result result = oracle.check("SELECT av, bv FROM a JOIN b USING (k) JOIN c USING (k)");
    assertThat(result.metric("GallopScan", "pagesRead")).isLessThan(30);
  }
}
