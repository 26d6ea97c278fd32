package dev.gallop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.gallop.bench.Job.SortedWrite;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.sql.SQLException;

/**
 * The process in which a JVM engine runs queries.
 *
 * <p>Each line of input is a {@link Job} in JSON, and asks for one run. It is answered by a line
 * with {@link #REPLY_PREFIX} and a {@link Run} in JSON. The end of input ends the process.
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
    String request = requests.readLine();
    while (request != null) {
      String current = request;
      Job job = JSON.readValue(current, Job.class);
      try (Runner runner =
          job.engine().runsOnSpark() ? new SparkRunner(job) : new DuckDbRunner(job)) {
        SortedWrite write = job.write();
        if (write == null) {
          runner.registerTables();
        }
        for (; current.equals(request); request = requests.readLine()) {
          Run run = write == null ? runner.run() : writeAndCheck(runner, write);
          System.out.println(REPLY_PREFIX + JSON.writeValueAsString(run));
        }
      }
    }
  }

  private static Run writeAndCheck(Runner runner, SortedWrite write) throws SQLException {
    long start = System.nanoTime();
    runner.write(write);
    double seconds = Runner.secondsSince(start);
    runner.registerTables();
    Run check = runner.run();
    return new Run(seconds, check.rows(), check.peakHeapBytes(), null);
  }
}
