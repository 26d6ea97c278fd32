package dev.gallop.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The one Spark context of the test JVM, and a directory for its files. */
public final class TestSpark {
  static final Path ROOT = newRoot();

  private static @Nullable SparkSession shared;

  private TestSpark() {}

  /** A session with settings and views of its own. */
  public static SparkSession newSession() {
    if (shared == null || shared.sparkContext().isStopped()) {
      shared = builder().master("local[2]").getOrCreate();
    }
    return shared.newSession();
  }

  /** Stops the shared context, for a test that needs another kind. That test stops its own. */
  static SparkSession.Builder builder() {
    if (shared != null) {
      shared.stop();
      shared = null;
    }
    return SparkSession.builder()
        .config("spark.sql.extensions", "dev.gallop.GallopExtensions")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.session.timeZone", "America/St_Johns")
        .config("spark.sql.warehouse.dir", newDirectory().toString())
        // These two let sessions share their generated code.
        .config("spark.sql.artifact.isolation.enabled", false)
        .config("spark.sql.codegen.cache.maxEntries", 2000)
        .config("spark.unsafe.exceptionOnMemoryLeak", true);
  }

  public static Path newDirectory() {
    try {
      return Files.createTempDirectory(ROOT, "t");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path newRoot() {
    try {
      Path root = Files.createTempDirectory("gallop-tests").toRealPath();
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(root.toFile())));
      return root;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
