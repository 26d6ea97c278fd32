package dev.gallop.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.FileSystemException;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Tells the user what went wrong, without a stack trace unless logging is on. */
public final class Failures {
  private Failures() {}

  public static void report(Throwable failure) {
    System.err.println("gallop: " + describe(failure));
    if (System.getenv("GALLOP_LOG_LEVEL") != null) {
      System.err.print(ExceptionUtils.getStackTrace(failure));
    }
  }

  /** The messages of a failure and its causes, leaving out those that add nothing. */
  static String describe(Throwable failure) {
    StringBuilder description = new StringBuilder();
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    for (int i = 0; i < chain.size(); i++) {
      String message = message(chain.get(i));
      boolean onlyWraps = i + 1 < chain.size() && message.startsWith("Job aborted");
      if (!onlyWraps && description.indexOf(message) < 0) {
        description.append(description.isEmpty() ? "" : "\nCaused by: ").append(message);
      }
    }
    return description.toString();
  }

  private static String message(Throwable failure) {
    String message = failure.getMessage();
    // These say little without their type: a file's name, or "Java heap space".
    if (message == null || failure instanceof FileSystemException || failure instanceof Error) {
      return ExceptionUtils.getMessage(failure);
    }
    // Spark puts a task's stack trace into the message.
    return message
        .lines()
        .takeWhile(line -> !line.startsWith("\tat "))
        .collect(joining("\n"))
        .strip();
  }
}
