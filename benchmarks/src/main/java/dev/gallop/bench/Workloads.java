package dev.gallop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tables and queries of {@code workloads.sql}, at one scale. */
public record Workloads(List<Table> tables, List<Query> queries) {
  private static final Pattern ENTRY_START = Pattern.compile("(?m)^(?=-- (?:table|query) )");
  private static final Pattern TABLE =
      Pattern.compile("-- table (\\w+)(?: partitioned by (\\w+))?\\R(?s:(.+));\\s*");
  private static final Pattern QUERY = Pattern.compile("-- query (\\w+): (.+)\\R(?s:(.+));\\s*");

  /** A table, and the Spark SQL that gives its rows. */
  public record Table(String name, @Nullable String partitionColumn, String sql) {}

  /** A query to time. */
  public record Query(String name, String description, String sql) {}

  public static Workloads load(long scale) throws IOException {
    try (InputStream in = requireNonNull(Workloads.class.getResourceAsStream("workloads.sql"))) {
      return parse(new String(in.readAllBytes(), UTF_8), scale);
    }
  }

  static Workloads parse(String text, long scale) {
    String scaled = text.replace("${n}", Long.toString(scale));
    List<Table> tables = new ArrayList<>();
    List<Query> queries = new ArrayList<>();
    for (String entry : ENTRY_START.split(scaled, -1)) {
      Matcher table = TABLE.matcher(entry);
      Matcher query = QUERY.matcher(entry);
      if (table.matches()) {
        tables.add(new Table(table.group(1), table.group(2), table.group(3)));
      } else if (query.matches()) {
        queries.add(new Query(query.group(1), query.group(2), query.group(3)));
      } else if (ENTRY_START.matcher(entry).find()) {
        throw new IllegalArgumentException("Malformed workload: " + entry.strip());
      }
    }
    return new Workloads(List.copyOf(tables), List.copyOf(queries));
  }

  public Query query(String name) {
    for (Query query : queries) {
      if (query.name().equals(name)) {
        return query;
      }
    }
    List<String> names = queries.stream().map(Query::name).toList();
    throw new IllegalArgumentException("Unknown query '" + name + "'; choose from " + names);
  }

  /** The tables whose names occur in the query. */
  public List<Table> tablesOf(Query query) {
    Set<String> words = new HashSet<>(List.of(query.sql().split("\\W+", -1)));
    return tables.stream().filter(table -> words.contains(table.name())).toList();
  }
}
