package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test stands for a kind of fault that has been reported against other engines. */
final class KnownFaultsTest extends SparkTest {
  private List<String> rows(String sql) {
    return oracle.checkAllWays(sql).rows();
  }

  @Test
  void secondSortColumnIsNotSorted() {
    table("l", "VALUES (1,5),(1,9),(2,3),(2,7) t(a,b)");
    table("r", "VALUES 3,5,7 t(b)");
    assertThat(rows("SELECT l.* FROM l JOIN r USING (b)"))
        .containsExactly("(3,2)", "(5,1)", "(7,2)");
  }

  @Test
  void filesOverlap() {
    table("l", "VALUES 1,4,7 t(k)", "VALUES 2,4,9 t(k)", "SELECT 1 k WHERE false");
    table("r", "VALUES 2,4,7 t(k)");
    assertThat(rows("SELECT k FROM l JOIN r USING (k)"))
        .containsExactly("(2)", "(4)", "(4)", "(7)");
  }

  @Test
  void disjointBoundsHideUnsortedRows() {
    table("l", pagesOf(3), "VALUES 3,1,2,6,4,5 t(k)");
    table("r", "VALUES 2,4,7 t(k)");
    Oracle.Result result = oracle.checkAllWays("SELECT k FROM l JOIN r USING (k)");
    assertThat(result.rows()).containsExactly("(2)", "(4)");
    assertThat(result.metric("GallopScan", "rowsSorted")).isEqualTo(6);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 9})
  void sortingColumnsAreFalse(int claimed) throws IOException {
    Path l = table("l", "VALUES (1,30),(2,20),(3,10) t(k,v)");
    Footers.edit(
        parquetFiles(l).get(0),
        footer ->
            footer
                .row_groups
                .get(0)
                .setSorting_columns(List.of(new SortingColumn(claimed, false, true))));
    view("l", l);
    table("r", "VALUES 10,30 t(v)");
    assertThat(rows("SELECT k FROM l JOIN r USING (v)")).containsExactly("(1)", "(3)");
  }

  @Test
  void promisedOutputOrderIsKept() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    table("l", "VALUES (1,0),(2,0),(3,0) t(k,v)");
    table("r", "VALUES (1,1),(1,2),(1,3),(1,4),(1,5),(2,-1),(3,1) t(k,w)");
    table("m", "VALUES 1,2,3 t(k)");
    assertThat(
            rows(
                "SELECT l.k, count(*) FROM l LEFT JOIN r ON l.k = r.k AND v < w JOIN m ON m.k = l.k GROUP BY l.k"))
        .containsExactly("(1,5)", "(2,1)", "(3,1)");
  }

  @Test
  void nanLiesOutsideTheBounds() throws IOException {
    withBounds("l", "VALUES 1D,2D,double('NaN') t(d)", 1, 2);
    withBounds("r", "VALUES 5D,double('NaN') t(d)", 5, 5);
    assertThat(rows("SELECT * FROM l JOIN r ON l.d = r.d")).containsExactly("(NaN,NaN)");
  }

  @Test
  void columnsStayInStepAfterASkip() {
    // The key's pages close on bytes, before the narrow payload's close on rows.
    Map<String, String> unevenPages =
        Map.of(
            "parquet.page.size", "64",
            "parquet.page.row.count.limit", "3",
            "parquet.page.size.row.check.min", "1",
            "parquet.enable.dictionary", "false");
    table(
        "l",
        unevenPages,
        "SELECT rpad(id, 30, ' ') k, IF(id = 5, NULL, int(100 + id)) v FROM range(1, 8, 1, 1)");
    table("r", "SELECT rpad(k, 30, ' ') k FROM VALUES 1,7 t(k)");
    assertThat(rows("SELECT trim(k), v FROM l JOIN r USING (k)"))
        .containsExactly("(1,101)", "(7,107)");
  }

  @Test
  void collationIsNotByteOrder() {
    table("l", "VALUES 'Kiwi','fig' t(s)");
    table("r", "VALUES 'FIG','kiwi' t(s)");
    assertThat(rows("SELECT * FROM l JOIN r ON l.s COLLATE UTF8_LCASE = r.s COLLATE UTF8_LCASE"))
        .containsExactly("(Kiwi,kiwi)", "(fig,FIG)");
  }

  @Test
  void fullJoinWithACondition() {
    table("l", "VALUES (7,10),(7,50) t(k,v)");
    table("r", "VALUES (7,5),(7,20),(7,NULL) t(k,w)");
    assertThat(rows("SELECT v, r.k, w FROM l FULL JOIN r ON l.k = r.k AND v < w"))
        .containsExactly("(10,7,20)", "(50,null,null)", "(null,7,5)", "(null,7,null)");
  }

  @Test
  void aKeyInSeveralFilesIsOneGroup() {
    spark.conf().set("spark.sql.files.maxPartitionBytes", 16);
    table("l", "SELECT 1 k", "SELECT 1 k", "SELECT 1 k");
    table("r", "SELECT 1 k");
    assertThat(rows("SELECT k, count(*) FROM l JOIN r USING (k) GROUP BY k"))
        .containsExactly("(1,3)");
  }

  @Test
  void bucketsAreNotTakenForOrder() {
    bucketed("four", "int(id)", 8, 4);
    bucketed("two", "int(id)", 8, 2);
    assertThat(rows("SELECT count(*) FROM four JOIN two USING (k)")).containsExactly("(8)");
    assertThat(
            rows(
                "SELECT k, count(*) FROM (SELECT k FROM four JOIN two USING (k)"
                    + " UNION ALL SELECT k FROM two JOIN four USING (k)) GROUP BY k"))
        .hasSize(8);
  }

  @Test
  void bucketTypesDiffer() {
    bucketed("ints", "int(id)", 1000, 2);
    bucketed("longs", "id", 1000, 2);
    assertThat(rows("SELECT count(*) FROM ints JOIN longs USING (k)")).containsExactly("(1000)");
  }

  @Test
  void equalTaskCountsAreNotEqualPartitioning() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    table("low", pagesOf(50), "SELECT id k FROM range(0, 600, 1, 1)");
    table("high", pagesOf(50), "SELECT id k FROM range(400, 1000, 1, 1)");
    assertThat(
            rows(
                "SELECT count(*) FROM (SELECT k FROM low a LEFT SEMI JOIN low b USING (k)) x"
                    + " JOIN (SELECT k FROM high a LEFT SEMI JOIN high b USING (k)) y USING (k)"))
        .containsExactly("(200)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SEMI", "ANTI"})
  void semiJoinsDoNotPairAHotKey(String type) {
    table("l", "SELECT 1 k, id v FROM range(0, 100000, 1, 1)");
    // Ten billion pairs would never finish.
    for (String extra : List.of("", " AND (a.v + b.v) % 2 = 0")) {
      Oracle.Result result =
          oracle.run(
              "SELECT count(*) FROM l a " + type + " JOIN l b ON a.k = b.k" + extra, "force");
      result.assertJoinedInPlace();
      assertThat(result.rows()).containsExactly(type.equals("SEMI") ? "(100000)" : "(0)");
    }
  }

  @Test
  void aHotKeySpills() {
    spark.conf().set(Oracle.TASK_MEMORY, "1m");
    table(
        "l", "SELECT 1 k, rpad(md5(string(id)), 100, string(id)) pad FROM range(0, 200000, 1, 1)");
    table("r", "VALUES 1,2 t(k)");
    String select = "SELECT count(*), sum(hash(pad)), sum(r.k) FROM ";
    oracle.check(select + "l LEFT JOIN r ON l.k = r.k");
    Oracle.Result result = oracle.check(select + "r LEFT JOIN l ON l.k = r.k");
    assertThat(result.metric("GallopMergeJoin", "spillSize")).isGreaterThan(10 << 20);
  }

  @Test
  void limitStopsEarly() {
    table("l", "SELECT id k, id * 2 v FROM range(0, 1000000, 1, 1)");
    Oracle.Result result = oracle.run("SELECT * FROM l a JOIN l b USING (k) LIMIT 3", "force");
    result.assertJoinedInPlace();
    assertThat(result.rows()).containsExactly("(0,0,0)", "(1,2,2)", "(2,4,4)");
    assertThat(result.metric("GallopScan", "pagesRead")).isEqualTo(4);
  }

  private void bucketed(String name, String key, int rows, int buckets) {
    spark.sql("DROP TABLE IF EXISTS " + name);
    spark
        .range(rows)
        .selectExpr(key + " k")
        .write()
        .bucketBy(buckets, "k")
        .sortBy("k")
        .saveAsTable(name);
  }

  /** Gives a file the bounds that writers which ignore NaN would. */
  private void withBounds(String name, String query, double min, double max) throws IOException {
    Path directory = table(name, query);
    Statistics statistics =
        new Statistics()
            .setMin_value(Footers.littleEndian(min))
            .setMax_value(Footers.littleEndian(max))
            .setNull_count(0);
    Footers.editKeyChunks(
        parquetFiles(directory).get(0), chunk -> chunk.meta_data.setStatistics(statistics));
    view(name, directory);
  }
}
