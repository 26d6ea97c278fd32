package dev.gallop.datasource.bounds;

import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.file.ColumnSource;
import dev.gallop.datasource.file.DataFile;
import dev.gallop.datasource.file.OpenFile;
import dev.gallop.datasource.file.PageFilter;
import dev.gallop.datasource.file.ParquetReadException;
import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.file.ParquetTable.ListedFile;
import dev.gallop.datasource.file.RowGroupReader;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.page.MalformedPageException;
import dev.gallop.datasource.page.ReadCounters;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.fuzz.Caps;
import dev.gallop.it.TestSpark;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Any bytes, as a Parquet file, give zones and rows, or an error that names the file and says what
 * is wrong. That takes in the footer, the indexes, the page headers and the codecs.
 */
public final class FileFuzzer {
  /** A few bytes can honestly hold billions of rows. */
  private static final int MAX_ROWS = 200;

  private static final SparkSession SPARK = TestSpark.newSession();
  private static final Dataset<Row> ROWS =
      SPARK.sql(
          """
          SELECT nullif(int(id), 7) i, id DIV 9 l, concat('key', nullif(id DIV 5, 2)) s, id % 3 = 0 b,
            id / 4 d, timestamp_seconds(id % 4) t, CAST(id AS DECIMAL(22, 2)) n, date_from_unix_date(int(id)) day,
                 array_repeat(named_struct('x', nullif(id, 9), 'y', string(id)), int(id % 3)) a, map(int(id), id > 3) m
          FROM range(0, 40, 1, 1)
          """);
  private static final Row MIDDLE =
      RowFactory.create(
          20, 2L, "key4", false, 5d, Instant.EPOCH, new BigDecimal("20.00"), LocalDate.EPOCH);
  private static final TableReader READER =
      TableReader.of(
          SPARK,
          new ParquetTable(null, ROWS.schema(), new StructType(), Map.of()),
          Arrays.stream(ROWS.schema().fields())
              .map(field -> new TableReader.Column(field, -1))
              .toList());
  private static final Path FILE = TestSpark.newDirectory().resolve("input.parquet");

  private FileFuzzer() {}

  /** Small files of one column. They have no checksums, which would refuse most changes. */
  public static List<byte[]> seeds() throws IOException {
    List<String> codecs = List.of("none", "snappy", "none", "zstd", "none", "gzip", "lz4_raw");
    List<byte[]> seeds = new ArrayList<>();
    for (String column : ROWS.columns()) {
      for (String version : List.of("v1", "v2")) {
        Path directory = TestSpark.newDirectory();
        ROWS.select(column)
            .write()
            .mode("append")
            .option("compression", codecs.get(seeds.size() % codecs.size()))
            .option("parquet.writer.version", version)
            .option("parquet.page.row.count.limit", 16)
            .option("parquet.page.write-checksum.enabled", false)
            .option("parquet.enable.dictionary", version.equals("v1") || column.equals("l"))
            .parquet(directory.toString());
        try (Stream<Path> files = Files.list(directory)) {
          seeds.add(
              Files.readAllBytes(
                  files.filter(file -> file.toString().endsWith(".parquet")).findAny().get()));
        }
      }
    }
    return seeds;
  }

  public static void fuzz(byte[] input) throws IOException {
    Files.write(FILE, input);
    ListedFile listed =
        new ListedFile(new DataFile(FILE.toUri(), input.length, 0), List.of(), null);
    Caps.run(() ->
        expectClearErrors(() -> {
          try (OpenFile file = OpenFile.open(READER, listed, new ReadCounters())) {
            for (int column = 0; column < file.sources().size(); column++) {
              if (file.sources().get(column) instanceof ColumnSource.Decoded) {
                survey(file, column);
              }
              if (!file.sources().get(column).decodedPaths().isEmpty()) {
                read(file, column);
              }
            }
          }
        }));
  }

  private static void survey(OpenFile file, int column) {
    StructField field = READER.columns().get(column).field();
    expectClearErrors(() ->
        ParquetReadException.reading(
            file.file(),
            () ->
                FileSurvey.of(
                    file,
                    StoredBounds.read(
                        file, List.of(new BoundReference(column, field.dataType(), true))))));
    for (int index = 0; index < file.footer().rowGroups().size(); index++) {
      int rowGroup = index;

      expectClearErrors(() ->
          PageFilter.of(file, rowGroup, List.of(new GreaterThan(field.name(), MIDDLE.get(column))))
              .mayPass(0, 1));
    }
  }

  private static void read(OpenFile file, int column) {
    StructField field = READER.columns().get(column).field();
    for (int rowGroup = 0; rowGroup < file.footer().rowGroups().size(); rowGroup++) {
      int rows = (int) Math.min(MAX_ROWS, file.rowCount(rowGroup));
      try (RowGroupReader reader = new RowGroupReader(file, rowGroup, null)) {
        Vector out = ValueType.of(field.dataType()).layout().newVector();
        reader.read(column, rows / 2, rows - rows / 2, unused -> out);
        reader.read(column, 0, rows / 2, unused -> out);
        if (out.size() != rows) {
          throw new AssertionError(out.size() + " rows were read, for " + rows);
        }
      }
    }
  }

  private static void expectClearErrors(Runnable action) {
    try {
      action.run();
    } catch (ParquetReadException refused) {
      Throwable cause = refused.getCause();
      // The last two are Spark's own complaints about a value: ancient, or too large.
      if (!(cause instanceof MalformedPageException
          || cause instanceof IOException
          || cause instanceof SparkThrowable
          || cause instanceof ArithmeticException)) {
        throw refused;
      }
    }
  }
}
