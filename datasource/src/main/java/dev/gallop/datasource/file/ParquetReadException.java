package dev.gallop.datasource.file;

import java.io.IOException;
import java.io.InterruptedIOException;

/** A file could not be read. The message names it. */
public final class ParquetReadException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ParquetReadException(DataFile file, String reason) {
    super("Cannot read " + file.path() + ": " + reason);
  }

  private ParquetReadException(DataFile file, String reason, Exception cause) {
    this(file, reason);
    initCause(cause);
  }

  public static ParquetReadException changed(DataFile file) {
    return new ParquetReadException(
        file,
        "it changed after the query was planned. Run REFRESH TABLE, or make the DataFrame again");
  }

  /** Reading that may fail. */
  @FunctionalInterface
  public interface Action<T> {
    T run() throws IOException;
  }

  /** Runs an action, and adds the file's name to any failure. */
  public static <T> T reading(DataFile file, Action<T> action) {
    try {
      return action.run();
    } catch (ParquetReadException e) {
      throw e;
    } catch (Exception e) {
      // A planner leaves a file that it cannot read to Spark, but a cancelled query must not go on.
      // The subclasses are timeouts.
      if (e.getClass() == InterruptedIOException.class) {
        Thread.currentThread().interrupt();
      }
      throw new ParquetReadException(file, String.valueOf(e.getMessage()), e);
    }
  }
}
