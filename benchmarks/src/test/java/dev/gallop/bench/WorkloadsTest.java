package dev.gallop.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gallop.bench.Workloads.Query;
import dev.gallop.bench.Workloads.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class WorkloadsTest {
  private static final Workloads SAMPLE =
      Workloads.parse(
          """
          -- A heading.
          -- table t
          SELECT id
          FROM range(${n});
          -- table t_daily partitioned by day
          SELECT 1 AS day;

          -- query q: counts rows
          SELECT count(*) FROM t_daily;
          """,
          7);

  @Test
  void parsesTablesAndQueriesAtTheScale() {
    assertThat(SAMPLE.tables())
        .containsExactly(
            new Table("t", null, "SELECT id\nFROM range(7)"),
            new Table("t_daily", "day", "SELECT 1 AS day"));
    assertThat(SAMPLE.queries())
        .containsExactly(new Query("q", "counts rows", "SELECT count(*) FROM t_daily"));
  }

  @Test
  void findsTablesByWholeName() {
    assertThat(SAMPLE.tablesOf(SAMPLE.query("q")))
        .extracting(Table::name)
        .containsExactly("t_daily");
  }

  @Test
  void listsTheChoicesForAnUnknownQuery() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SAMPLE.query("nope"))
        .withMessageContainingAll("nope", "[q]");
  }

  @Test
  void rejectsAnEntryWithoutItsSemicolon() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Workloads.parse("-- table t\nSELECT 1\n", 1))
        .withMessageContaining("table t");
  }

  @Test
  void everyShippedQueryHasTablesAndAPolarsVersion() throws IOException {
    Workloads workloads = Workloads.load(10);
    String polars = Files.readString(Path.of("src/main/python/polars_worker.py"));
    assertThat(workloads.queries())
        .isNotEmpty()
        .allSatisfy(
            query -> {
              assertThat(workloads.tablesOf(query)).isNotEmpty();
              assertThat(polars).contains("def " + query.name() + "(scan):");
            });
  }
}
