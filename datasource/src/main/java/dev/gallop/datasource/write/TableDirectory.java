package dev.gallop.datasource.write;

import dev.gallop.datasource.file.DataFile;
import dev.gallop.datasource.file.Footer;
import dev.gallop.datasource.sql.Scala;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.NoopCache$;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The directory of a table, and what it holds before a write. */
public record TableDirectory(Path path, FileSystem fileSystem, Configuration configuration) {
  static final String FILE_SUFFIX = ".gallop.parquet";

  /** One file that stands for the table, and the partition columns of the directories above it. */
  record Sample(Footer footer, List<String> partitionBy) {}

  /** Gallop's own files first, since only they record an order, and then the newest. */
  private static final Comparator<FileStatus> MOST_TELLING_FIRST =
      Comparator.comparing((FileStatus entry) -> entry.getPath().getName().endsWith(FILE_SUFFIX))
          .thenComparingLong(FileStatus::getModificationTime)
          .reversed();

  public static TableDirectory of(SparkSession session, Path path, Map<String, String> options) {
    Configuration configuration =
        session.sessionState().newHadoopConfWithOptions(Scala.map(options));
    try {
      FileSystem fileSystem = path.getFileSystem(configuration);
      return new TableDirectory(fileSystem.makeQualified(path), fileSystem, configuration);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether there is anything here but what unfinished writes have staged. */
  public boolean hasContent() {
    return !entries(path).isEmpty();
  }

  /** Lists the files. The schema gives the types of the partition columns. */
  public InMemoryFileIndex index(
      SparkSession session, Map<String, String> options, StructType schema) {
    return new InMemoryFileIndex(
        session,
        Scala.seq(List.of(path)),
        Scala.map(options),
        Scala.option(schema),
        NoopCache$.MODULE$,
        Scala.option(null),
        Scala.option(null));
  }

  /** Deletes all rows. */
  public void truncate() {
    try {
      new StagingArea(this, path).publish(List.of(), entryPaths(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Null if the table has no file. This lists only one directory of each level, as a rule. */
  @Nullable Sample sample() throws IOException {
    return sample(path, List.of());
  }

  /** All but staging directories, which may be those of a running write. */
  List<Path> entryPaths(Path directory) {
    return entries(directory).stream().map(FileStatus::getPath).toList();
  }

  Path resolve(String relative) {
    return new Path(path, relative);
  }

  /** The path of one of the table's files, from the table's directory. */
  String relative(Path file) {
    return file.depth() <= path.depth() + 1
        ? file.getName()
        : relative(file.getParent()) + "/" + file.getName();
  }

  /** Deletes a partition's directory if it is empty, and then those above it likewise. */
  void deleteIfEmpty(Path directory) throws IOException {
    if (directory.depth() > path.depth() && entries(directory).isEmpty()) {
      fileSystem.delete(directory, false);
      deleteIfEmpty(directory.getParent());
    }
  }

  private @Nullable Sample sample(Path directory, List<String> partitionBy) throws IOException {
    for (FileStatus entry : entries(directory).stream().sorted(MOST_TELLING_FIRST).toList()) {
      String name = entry.getPath().getName();
      if (entry.isDirectory() && name.contains("=") && !name.startsWith(".")) {
        List<String> deeper = new ArrayList<>(partitionBy);
        deeper.add(ExternalCatalogUtils.unescapePathName(name.substring(0, name.indexOf('='))));
        Sample found = sample(entry.getPath(), deeper);
        if (found != null) {
          return found;
        }
      } else if (entry.isFile() && entry.getLen() > 0 && !name.matches("[._].*")) {
        DataFile file =
            new DataFile(entry.getPath().toUri(), entry.getLen(), entry.getModificationTime());
        return new Sample(FooterRecord.read(file, configuration), partitionBy);
      }
    }
    return null;
  }

  private List<FileStatus> entries(Path directory) {
    try {
      return Arrays.stream(fileSystem.listStatus(directory))
          .filter(entry -> !entry.getPath().getName().startsWith(StagingArea.PREFIX))
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
