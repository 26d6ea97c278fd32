package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code USING gallop} and {@code saveAsTable}. */
final class CatalogTableTest extends TableTest {
  /** Under any custom session catalog, Spark looks up no V2 source, as Spark 3.5 never does. */
  public static final class OtherCatalog extends DelegatingCatalogExtension {}

  @AfterEach
  void drop() {
    spark.sql("DROP TABLE IF EXISTS g");
    spark.sql("DROP TABLE IF EXISTS h");
    SparkSession.clearActiveSession();
  }

  private Path location(String table) {
    return Path.of(spark.sessionState().catalog().defaultTablePath(new TableIdentifier(table)));
  }

  private void assertTable(String query) {
    assertThat(rows("SELECT * FROM g")).isEqualTo(rows(query));
  }

  private void useOtherCatalog(boolean other) {
    if (other) {
      spark.conf().set("spark.sql.catalog.spark_catalog", OtherCatalog.class.getName());
      // saveAsTable looks the table up under the active session's settings.
      SparkSession.setActiveSession(spark);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void insertsAndOverwrites(boolean otherCatalog) {
    useOtherCatalog(otherCatalog);
    spark.sql(
        "CREATE TABLE g (p INT, k BIGINT) USING gallop PARTITIONED BY (p) OPTIONS (sortby 'K')");
    assertThat(spark.table("g").columns()).containsExactly("k", "p");
    assertTable(keys(0, 0));
    spark.sql("INSERT INTO g " + keys(0, 30));
    spark.sql(keys(30, 60)).write().insertInto("g");
    writer(keys(60, 90)).partitionBy("p").mode("append").saveAsTable("g");
    assertTable(keys(0, 90));
    assertSorted(location("g"), "k");

    spark.sql("INSERT OVERWRITE g PARTITION (p = 1) SELECT 5 WHERE false");
    assertTable("SELECT * FROM (" + keys(0, 90) + ") WHERE p <> 1");
    assertThat(location("g").resolve("p=1")).doesNotExist();
    oracle.with(
        Map.of("spark.sql.sources.partitionOverwriteMode", "dynamic"),
        () -> spark.sql("INSERT OVERWRITE g SELECT max(k), 2 FROM g"));
    assertTable("SELECT * FROM (" + keys(0, 90) + ") WHERE p = 0 UNION ALL SELECT 89, 2");
    spark.sql("INSERT OVERWRITE g SELECT k, NULL FROM g WHERE p = 2");
    spark.sql("INSERT OVERWRITE g PARTITION (p = NULL) VALUES 3");
    assertTable("SELECT 3, NULL");
    spark.sql("TRUNCATE TABLE g");
    assertTable(keys(0, 0));
    spark.sql("DROP TABLE g");
    assertThat(location("g")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void createsAndReplacesFromAQuery(boolean otherCatalog) {
    spark.conf().set("spark.sql.ansi.enabled", true);
    useOtherCatalog(otherCatalog);
    spark.sql(
        "CREATE TABLE g USING gallop PARTITIONED BY (p) TBLPROPERTIES (sortBy = 'k') AS SELECT p, k FROM ("
            + keys(0, 40)
            + ")");
    assertTable(keys(0, 40));
    assertSorted(location("g"), "k");
    assertThatThrownBy(
            () -> spark.sql("REPLACE TABLE g USING gallop AS SELECT 1 / (k - 7) x FROM g"))
        .hasStackTraceContaining("DIVIDE_BY_ZERO");
    assertTable(keys(0, 40));

    writer(keys(0, 20))
        .option("sortBy", "k DESC")
        .partitionBy("p")
        .mode("overwrite")
        .saveAsTable("g");
    assertTable(keys(0, 20));
    assertSorted(location("g").resolve("p=1"), "k DESC");
    assertThat(contents(location("g").getParent())).noneMatch(name -> name.contains("staging"));
  }

  @Test
  void savingATableOverItselfLosesNothing() {
    writer(keys(0, 40)).saveAsTable("g");
    assertThatThrownBy(
            () -> spark.table("g").write().format("parquet").mode("overwrite").saveAsTable("g"))
        .hasMessageContaining("also being read from");
    var overwrite =
        writer("SELECT * FROM g WHERE k < 20").option("sortBy", "k DESC").mode("overwrite");
    if (isBefore("4.0")) {
      assertThatThrownBy(() -> overwrite.saveAsTable("g"))
          .hasMessageContaining("also being read from");
      spark.sql(
          "REPLACE TABLE g USING gallop TBLPROPERTIES (sortBy = 'k DESC') AS SELECT * FROM g WHERE k < 20");
    } else {
      overwrite.saveAsTable("g");
    }
    assertThat(rows("SHOW TBLPROPERTIES g")).contains("(sortBy,k DESC)");
    assertThat(
            rows("SELECT * FROM g a WHERE k <= (SELECT max(k) FROM g) AND k IN (SELECT k FROM g)"))
        .isEqualTo(rows(keys(0, 20)));
  }

  @Test
  void replacesATableOfAnotherFormat() {
    spark.range(3).write().saveAsTable("g");
    writer("SELECT p, k FROM (" + keys(0, 20) + ")")
        .option("sortBy", "k")
        .partitionBy("p")
        .mode("overwrite")
        .saveAsTable("g");
    spark.sql("INSERT INTO g " + keys(20, 30));
    assertTable(keys(0, 30));
    assertSorted(location("g").resolve("p=1"), "k");
  }

  @Test
  void anExternalTableTakesItsOrderFromItsFiles() {
    writer(keys(0, 30)).option("sortBy", "k").partitionBy("p").save(path);
    String location = " USING gallop LOCATION '" + path + "'";
    assertThatThrownBy(() -> spark.sql("CREATE TABLE g" + location + " AS SELECT 1 k"))
        .hasMessageContaining("is not empty");
    spark.sql("CREATE TABLE g" + location);
    spark.sql("INSERT INTO g " + keys(30, 60));
    assertSorted(directory, "k");
    spark.sql("CREATE TABLE h LIKE g");
    spark.sql("INSERT INTO h SELECT * FROM g");
    assertThat(rows("SELECT * FROM h")).isEqualTo(rows(keys(0, 60)));
    spark.sql("REPLACE TABLE g (k BIGINT, p INT)" + location);
    spark.sql("DROP TABLE g");
    assertHolds(keys(0, 60));
  }

  @Test
  void aRelativeLocationIsInTheDatabase() {
    spark.sql("CREATE TABLE g USING gallop LOCATION 'relative' AS SELECT 1 k");
    assertTable("SELECT 1");
    spark.sql("CREATE TABLE relative USING gallop LOCATION 'relative'");
    assertThatThrownBy(() -> spark.sql("REPLACE TABLE relative USING gallop AS SELECT 2 k"))
        .hasMessageContaining("is not empty");
    assertThat(rows("SELECT * FROM relative")).containsExactly("(1)");
    spark.sql("DROP TABLE relative");
  }

  @Test
  void aPartitionMayHaveAnyNameAndAnEmptyValue() {
    useOtherCatalog(true);
    spark.sql("CREATE TABLE g (k INT, `a b` STRING) USING gallop PARTITIONED BY (`a b`)");
    writer("SELECT 1 k, '' `a b`").partitionBy("a b").mode("append").saveAsTable("g");
    spark.sql("INSERT OVERWRITE g PARTITION (`a b` = '') VALUES 2");
    assertTable("SELECT 2, NULL");
  }

  @Test
  void noChangeLeavesATableThatCannotLoad() {
    assumeFalse(isBefore("4.0"), "Spark 3.5 has no CLUSTER BY, and moves no column of a V1 table");
    spark.sql("CREATE TABLE g (k INT, p INT) USING gallop PARTITIONED BY (p)");
    for (String change : List.of("ADD COLUMN v INT AFTER p", "ALTER COLUMN p FIRST")) {
      assertThatThrownBy(() -> spark.sql("ALTER TABLE g " + change))
          .hasMessageContaining("must stay last");
    }
    spark.sql("CREATE TABLE h (k INT) USING gallop");
    spark.sql("ALTER TABLE h CLUSTER BY (k)");
    assertThat(rows("SELECT * FROM h")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theOrderIsOnePropertyInAnySpelling(boolean otherCatalog) {
    useOtherCatalog(otherCatalog);
    spark.sql("CREATE TABLE g (k INT, v INT) USING gallop OPTIONS (sortby 'k')");
    spark.sql("ALTER TABLE g SET TBLPROPERTIES (SORTBY = 'V asc')");
    assertThat(rows("SHOW TBLPROPERTIES g")).contains("(sortBy,v)");
    spark.sql("INSERT INTO g VALUES (1, 2)");
    assertSorted(location("g"), "v");
  }

  @Test
  void aBadDefinitionCreatesNothing() {
    for (String rest :
        List.of(
            "(k INT) USING gallop OPTIONS (sortBy 'j')",
            "USING gallop OPTIONS (sortBy 'j') AS SELECT 1 k")) {
      assertThatThrownBy(() -> spark.sql("CREATE TABLE g " + rest))
          .hasMessageContaining("sortBy names the column j");
    }
    assertThatThrownBy(
            () -> spark.sql("CREATE TABLE g (k INT) USING gallop CLUSTERED BY (k) INTO 2 BUCKETS"))
        .hasMessageContaining("needs no buckets");
    assertThat(spark.catalog().tableExists("g")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("port")
  void alteringKeepsTheFilesReadable(boolean otherCatalog) {
    useOtherCatalog(otherCatalog);
    writer(keys(0, 9)).option("sortBy", "k").partitionBy("p").saveAsTable("g");
    // The V1 API drops the options of an append before the source sees them.
    if (!otherCatalog && !isBefore("4.0")) {
      assertThatThrownBy(() ->
              writer(keys(0, 9))
                  .option("sortBy", "p")
                  .partitionBy("p")
                  .mode("append")
                  .saveAsTable("g"))
          .hasMessageContaining("is sorted by 'k'");
    }
    for (String change : List.of("RENAME COLUMN k TO j", "DROP COLUMN k")) {
      assertThatThrownBy(() -> spark.sql("ALTER TABLE g " + change))
          .hasMessageContaining(
              otherCatalog || isBefore("4.0")
                  ? "does not support"
                  : "cannot be renamed, dropped or retyped");
    }
    assertThatThrownBy(() -> spark.sql("ALTER TABLE g SET TBLPROPERTIES (sortBy = 'v')"))
        .hasMessageContaining("sortBy names the column v");
    assertThatThrownBy(() -> spark.sql("ALTER TABLE g ADD COLUMN P INT"))
        .hasMessageContaining("already exists");
    spark.sql("EXPLAIN ALTER TABLE g ADD COLUMN v INT");
    spark.sql("ALTER TABLE g ADD COLUMN v INT");
    spark.sql("ALTER TABLE g SET TBLPROPERTIES (sortBy = 'v')");
    spark.sql("INSERT INTO g (k, v, p) VALUES (1, 2, 5), (2, 1, 5)");
    assertSorted(location("g").resolve("p=5"), "v");
    spark.sql("ALTER TABLE g RENAME TO h");
    assertThat(rows("SELECT v, count(*) FROM h GROUP BY v"))
        .containsExactly("(1,1)", "(2,1)", "(null,9)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("port")
  void aCachedTableIsFoundAndRefreshed(boolean otherCatalog) {
    useOtherCatalog(otherCatalog);
    writer(keys(0, 9)).saveAsTable("g");
    spark.sql("CACHE TABLE g");
    assertCachedRows(9);
    spark.sql("INSERT INTO g " + keys(9, 10));
    assertCachedRows(10);
    writer(keys(10, 11)).mode("append").saveAsTable("g");
    assertCachedRows(11);
    writer(keys(11, 12)).mode("append").save(location("g").toString());
    spark.catalog().refreshTable("g");
    assertCachedRows(12);

    writer(keys(0, 3)).mode("overwrite").saveAsTable("g");
    assertThat(spark.table("g").cache().count()).isEqualTo(3);
    spark.sql("REPLACE TABLE g USING gallop AS " + keys(0, 4));
    assertThat(spark.table("g").cache().count()).isEqualTo(4);
    spark.sql("TRUNCATE TABLE g");
    assertThat(spark.table("g").cache().count()).isZero();
    spark.range(5).write().mode("overwrite").saveAsTable("g");
    assertThat(spark.table("g").count()).isEqualTo(5);
    spark.catalog().clearCache();
  }

  private void assertCachedRows(int rows) {
    Oracle.Result result = oracle.run("SELECT count(*) FROM g", "auto");
    assertThat(result.rows()).containsExactly("(" + rows + ")");
    assertThat(result.plan().toString()).contains("InMemoryRelation");
  }
}
