package dev.gallop;

import java.io.Serializable;
import java.util.Locale;
import java.util.function.Function;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A session's {@code spark.gallop} settings.
 *
 * @param taskMemory the most bytes that Gallop reserves in one task before it spills
 */
public record GallopSettings(Mode mode, int batchSize, long taskMemory) implements Serializable {
  public static final String MODE = "spark.gallop.mode";
  public static final String BATCH_SIZE = "spark.gallop.batchSize";
  public static final String TASK_MEMORY = "spark.gallop.taskMemory";

  /** When Gallop takes a join. */
  public enum Mode {
    /** Where it is expected to win. */
    AUTO,
    /** Wherever it is able. */
    FORCE,
    OFF
  }

  public static GallopSettings of(SQLConf conf) {
    return new GallopSettings(
        mode(conf),
        read(conf, BATCH_SIZE, "4096", "a number of rows, 1 or more", GallopSettings::positive),
        read(conf, TASK_MEMORY, "1g", "a size such as 256m", JavaUtils::byteStringAsBytes));
  }

  /** A task is worth starting for this many rows. */
  public long minTaskRows() {
    return 32L * batchSize;
  }

  public static Mode mode(SQLConf conf) {
    return read(
        conf,
        MODE,
        "auto",
        "auto, force or off",
        text -> Mode.valueOf(text.toUpperCase(Locale.ROOT)));
  }

  private static int positive(String text) {
    int value = Integer.parseInt(text);
    if (value < 1) {
      throw new IllegalArgumentException(text);
    }
    return value;
  }

  private static <T> T read(
      SQLConf conf, String key, String fallback, String expected, Function<String, T> parser) {
    String text = conf.getConfString(key, fallback);
    try {
      return parser.apply(text.trim());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(key + " is '" + text + "', but must be " + expected, e);
    }
  }
}
