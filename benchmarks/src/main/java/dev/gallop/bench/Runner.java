package dev.gallop.bench;

import java.sql.SQLException;

/** An engine that is ready to run one query, with its tables registered. */
interface Runner extends AutoCloseable {
  /** Plans the query anew, runs it and collects its rows. */
  Run run() throws SQLException;

  @Override
  void close() throws SQLException;

  static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
