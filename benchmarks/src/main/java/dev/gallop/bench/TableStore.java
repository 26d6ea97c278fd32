package dev.gallop.bench;

import dev.gallop.bench.Workloads.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** A directory of generated Parquet tables. */
public record TableStore(Path root) {
  /** Written last, so that a table is reused only if it is whole and its SQL is unchanged. */
  private static final String DEFINITION_FILE = "_definition.sql";

  public boolean holds(Table table) {
    try {
      return Files.readString(directory(table).resolve(DEFINITION_FILE)).equals(definition(table));
    } catch (IOException absent) {
      return false;
    }
  }

  public void write(SparkSession spark, Table table) throws IOException {
    Path definitionFile = directory(table).resolve(DEFINITION_FILE);
    Files.deleteIfExists(definitionFile);
    DataFrameWriter<Row> writer = spark.sql(table.sql()).write().mode(SaveMode.Overwrite);
    if (table.partitionColumn() != null) {
      writer = writer.partitionBy(table.partitionColumn());
    }
    writer.parquet(directory(table).toString());
    Files.writeString(definitionFile, definition(table));
  }

  /** Each table's directory, by its name. */
  public Map<String, String> locations(List<Table> tables) {
    Map<String, String> locations = new LinkedHashMap<>();
    tables.forEach(table -> locations.put(table.name(), directory(table).toString()));
    return locations;
  }

  private Path directory(Table table) {
    return root.toAbsolutePath().normalize().resolve(table.name());
  }

  private static String definition(Table table) {
    String column = table.partitionColumn();
    return column == null ? table.sql() : "-- partitioned by " + column + "\n" + table.sql();
  }
}
