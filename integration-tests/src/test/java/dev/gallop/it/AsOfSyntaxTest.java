package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Where the syntax may stand, what it leaves alone, and its messages. */
@Tag("port")
class AsOfSyntaxTest extends AsOfTest {
  private static final String SPARKS_SYNTAX = "spark.sql.join.asofJoin.enabled";
  private static final String MATCH = " MATCH_CONDITION (l.t >= r.t) ";
  private static final String FROM = " FROM l ASOF JOIN r" + MATCH;

  @BeforeEach
  void tables() {
    spark.sql("CREATE TEMP VIEW l(`k``1`, t) AS VALUES ('a', 12), ('b', 25)");
    spark.sql("CREATE TEMP VIEW r(`k``1`, t) AS VALUES ('a', 10), ('a', 20)");
  }

  @Test
  void otherSqlIsLeftAlone() {
    assertThat(
            oracle
                .run(
                    "SELECT asof.t, 'ASOF JOIN r MATCH_CONDITION (' FROM l asof JOIN r ON asof.t - 2 = r.t",
                    "auto")
                .rows())
        .containsExactly("(12,ASOF JOIN r MATCH_CONDITION ()");
    assertThat(spark.sql("SELECT :asof + 1", Map.<String, Object>of("asof", 1)).first().getInt(0))
        .isEqualTo(2);
  }

  @Test
  void clausesAreFoundAmongCommentsVariablesAndOtherText() {
    spark.conf().set("kind", "asof");
    assertThat(
            rows(
                "SELECT '\uD83D\uDC0E', * FROM l left ${kind} /* JOIN */ join (SELECT * FROM r) r\nmatch_condition(r.t<l.t)using(`k``1`)"))
        .containsExactly("(\uD83D\uDC0E,a,12,10)", "(\uD83D\uDC0E,b,25,null)");
    assertThat(rows("SELECT l.t, r.t" + FROM + "ON l.t = 0 OR r.t = 10 OR false AND r.t = 20"))
        .containsExactly("(12,10)", "(25,10)");
  }

  @Test
  void itRunsEvenWhenGallopIsOff() {
    Oracle.Result result = oracle.run("SELECT l.t, r.t" + FROM, "off");
    assertThat(result.rows()).containsExactly("(12,10)", "(25,20)");
    assertThat(result.names()).contains(isBefore("4.3") ? JOIN : "SortMergeAsOfJoin");
  }

  @Test
  void aSparkThatKnowsTheSyntaxParsesIt() throws ParseException {
    String parsed = spark.sessionState().sqlParser().parsePlan("SELECT 1" + FROM).toString();
    assertThat(parsed).contains(isBefore("4.3") ? "ASOF JOIN" : "AsOfJoin");
    assertThat(spark.sessionState().conf().contains(SPARKS_SYNTAX)).isFalse();
  }

  @Test
  void parameters() {
    String sql = "SELECT l.t, r.t FROM l ASOF JOIN r MATCH_CONDITION (l.t - %s >= r.t) ON r.t > %s";
    assertThat(
            rows(
                spark.sql(
                    sql.formatted(":lag", ":least"), Map.<String, Object>of("lag", 6, "least", 0))))
        .containsExactly("(25,10)");
    assertThat(rows(spark.sql(sql.formatted("?", "?"), new Object[] {0, 10})))
        .containsExactly("(25,20)");
  }

  @Test
  void aStoredViewKeepsItsText() {
    String text =
        "SELECT l.id a, r.id b FROM range(3) l asof join range(3) r Match_Condition (l.id > r.id) on true";
    spark.sql("CREATE VIEW asof_view AS " + text);
    assertThat(spark.sql("SHOW CREATE TABLE asof_view").first().getString(0)).contains(text);
    assertThat(rows("SELECT x.a, y.b FROM asof_view x JOIN asof_view y ON x.b = y.a"))
        .containsExactly("(2,0)");
    spark.sql("DROP VIEW asof_view");
    spark.sql("CREATE TEMP VIEW IDENTIFIER('na' || 'med') AS " + text);
    assertThat(rows("SELECT * FROM named")).containsExactly("(1,0)", "(2,1)");
  }

  @Test
  void charColumnsOfTwoLengthsArePadded() {
    spark.conf().set(SPARKS_SYNTAX, false);
    spark.sql("CREATE TABLE asof_chars (a CHAR(3), b CHAR(5)) USING parquet");
    spark.sql("INSERT INTO asof_chars VALUES ('ab', 'ab')");
    check(
        "SELECT l.a, r.b FROM asof_chars l ASOF JOIN asof_chars r MATCH_CONDITION (l.a >= r.b)",
        "",
        "SELECT l.a, r.b FROM asof_chars l JOIN asof_chars r ON l.a >= r.b");
    spark.sql("DROP TABLE asof_chars");
  }

  @Test
  void subqueriesInOn() {
    assertThat(
            rows(
                "SELECT l.t, r.t FROM l LEFT ASOF JOIN r"
                    + MATCH
                    + "ON r.t IN (SELECT id FROM range(15)) AND EXISTS (SELECT 1 FROM range(20, 30) WHERE id = l.t) AND l.t - r.t > (SELECT min(id) FROM range(3))"))
        .containsExactly("(12,null)", "(25,10)");
  }

  @Test
  void mistakesAreNamed() {
    // Spark 4.3 has messages of its own.
    spark.conf().set(SPARKS_SYNTAX, false);
    Map<String, String> mistakes = new LinkedHashMap<>();
    mistakes.put("l FULL OUTER ASOF JOIN r" + MATCH, "cannot be FULL");
    mistakes.put("l x ASOF JOIN r ON x.t >= r.t", "needs MATCH_CONDITION");
    mistakes.put("l ASOF LEFT JOIN r" + MATCH, "write LEFT ASOF JOIN");
    mistakes.put("l ASOF JOIN LATERAL (SELECT 1 t) r" + MATCH, "LATERAL");
    mistakes.put("l ASOF JOIN r MATCH_CONDITION (l.t = typo)", "one comparison");
    mistakes.put("l ASOF JOIN r MATCH_CONDITION (l.t = r.t)", "one comparison");
    mistakes.put(
        "l ASOF JOIN r MATCH_CONDITION (l.t >= l.t)", "of the left side with one of the right");
    mistakes.put("l ASOF JOIN r MATCH_CONDITION (l.t >= r.typo)", "typo");
    mistakes.put("l ASOF JOIN r MATCH_CONDITION (l.t >= rand())", "not deterministic");
    mistakes.put("l ASOF JOIN r MATCH_CONDITION (map(1, l.t) >= map(1, r.t))", "cannot order MAP");
    mistakes.put("l ASOF JOIN r MATCH_CONDITION (l.t >= array(r.t))", "DATATYPE_MISMATCH");
    mistakes.put("l ASOF JOIN r" + MATCH + "AND r.t > 0", "Only ON or USING");
    mistakes.put("l ASOF JOIN r" + MATCH + "ON l.t", "must be BOOLEAN");
    mistakes.put("range(1) ASOF JOIN range(1) MATCH_CONDITION (1 > 0) USING (typo)", "typo");
    mistakes.put("l ASOF JOIN r" + MATCH + "USING (1)", "list of column names");
    mistakes.put("l ASOF JOIN r" + MATCH + "ON l.t + r.t IN (SELECT 1)", "one side only");
    mistakes.put("l ASOF JOIN r" + MATCH + "ON l.t = = 1", "ASOF JOIN r MATCH_CONDITION");
    mistakes.put("l ASOF JOIN ticks r" + MATCH, "cannot read a stream");
    spark.readStream().format("rate").load().selectExpr("value t").createOrReplaceTempView("ticks");
    mistakes.forEach((from, message) ->
        assertThatThrownBy(() -> spark.sql("SELECT * FROM " + from), from)
            .isInstanceOf(AnalysisException.class)
            .hasMessageContaining(message));
  }
}
