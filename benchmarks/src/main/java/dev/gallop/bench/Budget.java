package dev.gallop.bench;

import java.util.List;

/**
 * How often a query is run.
 *
 * @param seconds the time after which no further run starts
 */
record Budget(double seconds) {
  private static final int MAX_RUNS = 25;

  /** Beside a run this long, warming up is too small a part to be worth the wait. */
  private static final double SINGLE_RUN_SECONDS = 20;

  boolean allowsAnother(Engine engine, List<Run> runs) {
    if (runs.getFirst().seconds() > SINGLE_RUN_SECONDS || runs.size() == MAX_RUNS) {
      return false;
    }
    // On Spark the first run is mostly the JVM loading and compiling classes.
    int uncounted = engine.runsOnSpark() ? 1 : 0;
    return runs.stream().skip(uncounted).mapToDouble(Run::seconds).sum() < seconds;
  }
}
