package dev.gallop.bench;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** Embedded Spark that leaves nothing in the working directory. */
public final class LocalSpark {
  private static final String EXTENSIONS_KEY = "spark.sql.extensions";
  private static final String GALLOP_EXTENSIONS = "dev.gallop.GallopExtensions";

  private LocalSpark() {}

  public static int allCores() {
    return Runtime.getRuntime().availableProcessors();
  }

  /** Starts a session. The given settings override the launcher's own. */
  public static SparkSession start(int cores, Map<String, String> settings) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .appName("gallop")
            .master("local[" + cores + "]")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.warehouse.dir", temporaryDirectory().toString());
    settings.forEach(builder::config);
    return builder.getOrCreate();
  }

  /** The settings, with Gallop added to any extensions that they name. */
  public static Map<String, String> withGallop(Map<String, String> settings) {
    Map<String, String> result = new HashMap<>(settings);
    result.merge(
        EXTENSIONS_KEY,
        GALLOP_EXTENSIONS,
        (others, gallop) -> others.contains(gallop) ? others : others + "," + gallop);
    return result;
  }

  /** A new directory that is deleted when the JVM exits, after Spark has stopped. */
  public static Path temporaryDirectory() {
    return Utils.createTempDir(System.getProperty("java.io.tmpdir"), "gallop").toPath();
  }
}
