package dev.gallop.bench;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a worker process is to time.
 *
 * @param query the query's name
 * @param tables what the query reads
 * @param sparkSettings the same for every job of a process
 * @param querySettings for this job alone
 * @param write if set, what is timed, before the query checks its outcome
 */
record Job(
    Engine engine,
    String query,
    String sql,
    List<StoredTable> tables,
    int cores,
    Map<String, String> sparkSettings,
    Map<String, String> querySettings,
    @Nullable SortedWrite write) {

  /** A copy of the Parquet files in one directory, which replaces those in another. */
  record SortedWrite(String from, String to, List<String> order) {}
}
