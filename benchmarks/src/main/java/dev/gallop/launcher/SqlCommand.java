package dev.gallop.launcher;

import dev.gallop.bench.LocalSpark;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "sql",
    description = "Runs SQL statements with Gallop loaded, stopping at the first error.")
final class SqlCommand implements Callable<Integer> {
  @ArgGroup(multiplicity = "1")
  Source source = new Source();

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A Spark setting.")
  Map<String, String> settings = new LinkedHashMap<>();

  static final class Source {
    @Option(names = "-e", paramLabel = "SQL", description = "Statements, separated by semicolons.")
    String text = "";

    @Option(names = "-f", paramLabel = "FILE", description = "A file of statements, in UTF-8.")
    @Nullable Path file;

    String read() throws IOException {
      if (file == null) {
        return text;
      }
      if (Files.isDirectory(file) || !Files.isReadable(file)) {
        throw new IOException("Cannot read the file " + file);
      }
      try {
        // Some editors start a file with a byte order mark, which Spark cannot parse.
        return Files.readString(file).replaceFirst("^\\uFEFF", "");
      } catch (CharacterCodingException notText) {
        throw new IOException(file + " is not UTF-8 text", notText);
      }
    }
  }

  @Override
  public Integer call() throws IOException {
    List<String> statements = Statements.split(source.read());
    try (SparkSession spark =
        LocalSpark.start(LocalSpark.allCores(), LocalSpark.withGallop(settings))) {
      statements.forEach(statement -> print(spark.sql(statement)));
    }
    return ExitCode.OK;
  }

  private static void print(Dataset<Row> result) {
    if (result.queryExecution().analyzed() instanceof ExplainCommand) {
      // In a table, the plan's line breaks would be escaped.
      result.collectAsList().forEach(row -> System.out.println(row.getString(0)));
    } else if (result.columns().length > 0) {
      result.show(Integer.MAX_VALUE, false);
    }
  }
}
