package dev.gallop.bench;

import java.util.List;

/**
 * A table, and the Spark SQL that gives its rows.
 *
 * @param sources the tables that the SQL reads
 */
public record Table(String name, Layout layout, String sql, List<Table> sources) {
  /** Everything that decides what the table's files hold. */
  String definition() {
    StringBuilder definition = new StringBuilder();
    sources.forEach(source -> definition.append(source.definition()).append(";\n"));
    if (!layout.equals(Layout.PLAIN)) {
      definition.append("-- ").append(layout.clause()).append('\n');
    }
    return definition.append(sql).toString();
  }
}
