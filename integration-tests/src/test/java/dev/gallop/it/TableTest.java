package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What the tests of the gallop data source share. */
abstract class TableTest extends SparkTest {
  /** Does not exist at first. */
  final Path directory = TestSpark.newDirectory().resolve("a table%20");

  final String path = directory.toString();

  TableTest() {}

  TableTest(SparkSession spark) {
    super(spark);
  }

  DataFrameWriter<Row> writer(String query) {
    return spark.sql(query).write().format("gallop");
  }

  Dataset<Row> load() {
    return spark.read().format("gallop").load(path);
  }

  /** Shuffled rows {@code (k, p)}, with {@code p = k % 3}. */
  static String keys(int from, int to) {
    return "SELECT id k, int(id % 3) p FROM range(" + from + ", " + to + ", 1, 2) SORT BY hash(id)";
  }

  List<String> rows(String sql) {
    return oracle.run(sql, "auto").rows();
  }

  /** Checks what stock Spark reads from the directory. */
  void assertHolds(String query) {
    assertThat(rows("SELECT * FROM parquet.`" + path + "`")).isEqualTo(rows(query));
  }

  /** Checks that each file is in an order, and records it. */
  void assertSorted(Path table, String sortBy) {
    assertThat(parquetFiles(table)).isNotEmpty();
    for (Path file : parquetFiles(table)) {
      assertThat(keyValues(file)).containsEntry("gallop.sortBy", sortBy);
      spark.read().parquet(file.toString()).createOrReplaceTempView("one");
      String keys = sortBy.replaceAll(" DESC| NULLS \\w+", "");
      assertThat(spark.sql("SELECT " + keys + " FROM one").collectAsList())
          .isEqualTo(spark.sql("SELECT " + keys + " FROM one SORT BY " + sortBy).collectAsList());
    }
  }

  static Map<String, String> keyValues(Path file) {
    return footer(file).getFileMetaData().getKeyValueMetaData();
  }

  static ParquetMetadata footer(Path file) {
    var hadoopPath = new org.apache.hadoop.fs.Path(file.toUri());
    try (var reader =
        ParquetFileReader.open(HadoopInputFile.fromPath(hadoopPath, new Configuration()))) {
      return reader.getFooter();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Every file and directory below one, hidden ones too. */
  static List<String> contents(Path root) {
    try (Stream<Path> all = Files.walk(root)) {
      return all.skip(1).map(each -> root.relativize(each).toString()).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
