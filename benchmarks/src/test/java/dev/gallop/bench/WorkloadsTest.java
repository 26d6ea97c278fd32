package dev.gallop.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadsTest {
  private static final String SAMPLE =
      """
      -- A heading.
      -- table t
      SELECT ${2: id + # AS c#}
      FROM range(${n});
      -- table t_daily partitioned by day
      SELECT c1 AS day FROM t;

      -- query q: counts rows
      SELECT count(*) FROM t_daily;
      -- on duckdb
      SELECT count() FROM t_daily;
      -- set spark, comet: a.b=c=d
      -- skip polars: takes too long
      -- write sorted by day, c2
      """;

  private static Workloads parse(String text, long scale) {
    return new Workloads(WorkloadParser.parse(Map.of("sample", text), scale));
  }

  @Test
  void parsesEveryKindOfEntry() {
    Table source =
        new Table("t", Layout.PLAIN, "SELECT id + 1 AS c1, id + 2 AS c2\nFROM range(7)", List.of());
    Layout daily = new Layout(Layout.Kind.PARTITIONED, "day");
    assertThat(parse(SAMPLE, 7).topic("sample"))
        .containsExactly(
            new Query(
                "q",
                "sample",
                "SELECT count(*) FROM t_daily",
                List.of(new Table("t_daily", daily, "SELECT c1 AS day FROM t", List.of(source))),
                Map.of(Engine.DUCKDB, "SELECT count() FROM t_daily"),
                Map.of(Engine.SPARK, Map.of("a.b", "c=d"), Engine.COMET, Map.of("a.b", "c=d")),
                Map.of(Engine.POLARS, "takes too long"),
                "day, c2",
                false));
  }

  @Test
  void aDerivedTableIsMadeAfterItsSourceAndAgainWhenThatChanges(@TempDir Path root)
      throws IOException {
    TableStore store = new TableStore(root);
    List<Table> tables = parse(SAMPLE, 7).query("q").tables();
    assertThat(store.missing(tables)).extracting(Table::name).containsExactly("t", "t_daily");
    Path directory = Files.createDirectory(root.resolve("t_daily"));
    Files.writeString(directory.resolve("_definition.sql"), tables.get(0).definition());
    assertThat(store.missing(tables)).isEmpty();
    assertThat(store.missing(parse(SAMPLE, 8).query("q").tables())).hasSize(2);
  }

  @Test
  void listsTheChoicesForAnUnknownName() {
    Workloads workloads = parse(SAMPLE, 7);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> workloads.query("nope"))
        .withMessageContainingAll("nope", "[q]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> workloads.topic("nope"))
        .withMessageContainingAll("nope", "ranges");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-- table oops\nSELECT 1\n",
        "-- table t oops by day\nSELECT 1;\n",
        "-- table oops\nSELECT 1;\n-- table oops\nSELECT 2;\n",
        "-- query q: one\nSELECT 1;\n-- oops spark: slow\n"
      })
  void rejectsAMalformedEntry(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse(text, 1))
        .withMessageContaining("oops");
  }

  @Test
  void eachTpchTopicHasEveryQueryOverItsOwnTables() throws IOException {
    Workloads workloads = Workloads.load(10);
    assertThat(workloads.topic("tpch")).hasSize(22);
    assertThat(workloads.topic("tpch_shuffled"))
        .hasSize(22)
        .flatExtracting(Query::tables)
        .allMatch(table -> table.name().matches("tpch_[a-z]+_shuffled"));
  }

  @Test
  void everyShippedQueryHasTablesAndAPolarsVersion() throws IOException {
    List<Query> queries = Workloads.load(10).topic("all");
    String polars = Files.readString(Path.of("src/main/python/polars_queries.py"));
    assertThat(queries).extracting(Query::name).doesNotHaveDuplicates();
    assertThat(queries)
        .allSatisfy(query -> {
          assertThat(query.tables()).isNotEmpty();
          if (!query.skipped().containsKey(Engine.POLARS)) {
            assertThat(polars)
                .containsAnyOf("def " + query.name() + "(scan", "\n" + query.name() + " = ");
          }
        });
  }
}
