package dev.gallop.bench;

import dev.gallop.bench.Job.SortedWrite;
import java.sql.SQLException;

/** An engine that is set up for one job. */
interface Runner extends AutoCloseable {
  /** Makes the job's tables known, with the files that they have now. */
  void registerTables() throws SQLException;

  /** Plans the query anew, runs it and collects its rows. */
  Run run() throws SQLException;

  void write(SortedWrite write) throws SQLException;

  @Override
  void close() throws SQLException;

  static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
