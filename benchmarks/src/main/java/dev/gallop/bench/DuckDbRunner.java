package dev.gallop.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** DuckDB in memory, with views over the Parquet files. */
final class DuckDbRunner implements Runner {
  private final String sql;
  private final Connection connection;

  DuckDbRunner(Job job) throws SQLException {
    sql = job.sql();
    Properties settings = new Properties();
    settings.setProperty("threads", Integer.toString(job.cores()));
    settings.setProperty("temp_directory", LocalSpark.temporaryDirectory().toString());
    settings.setProperty("autoinstall_known_extensions", "false");
    connection = DriverManager.getConnection("jdbc:duckdb:", settings);
    try (Statement statement = connection.createStatement()) {
      for (Map.Entry<String, String> table : job.tables().entrySet()) {
        statement.execute(
            "CREATE VIEW %s AS FROM read_parquet('%s/**/*.parquet')"
                .formatted(table.getKey(), table.getValue().replace("'", "''")));
      }
    }
  }

  @Override
  public Run run() throws SQLException {
    long start = System.nanoTime();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int column = 1; column <= width; column++) {
          values.add(result.getObject(column));
        }
        rows.add(Results.row(width, values::get));
      }
    }
    return new Run(Runner.secondsSince(start), rows, null, null);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
