package dev.gallop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.sql.SQLException;

/**
 * The process in which a JVM engine runs one query.
 *
 * <p>The first line of input is a {@link Job} in JSON. Each later line asks for one run, and is
 * answered by a line with {@link #REPLY_PREFIX} and a {@link Run} in JSON. The end of input ends
 * the process.
 */
final class Worker {
  /** Tells replies from whatever else an engine or a profiler prints. */
  static final String REPLY_PREFIX = "gallop-run:";

  static final ObjectMapper JSON = new ObjectMapper();

  private Worker() {}

  public static void main(String[] arguments) {
    try {
      serve(new BufferedReader(new InputStreamReader(System.in, UTF_8)));
    } catch (Exception | OutOfMemoryError | LinkageError failure) {
      Failures.report(failure);
      System.exit(1);
    }
    // An engine's threads must not keep the process alive.
    System.exit(0);
  }

  private static void serve(BufferedReader requests) throws IOException, SQLException {
    Job job = JSON.readValue(requests.readLine(), Job.class);
    try (Runner runner =
        job.engine() == Engine.DUCKDB ? new DuckDbRunner(job) : new SparkRunner(job)) {
      while (requests.readLine() != null) {
        System.out.println(REPLY_PREFIX + JSON.writeValueAsString(runner.run()));
      }
    }
  }
}
