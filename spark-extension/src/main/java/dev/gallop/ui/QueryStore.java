package dev.gallop.ui;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.internal.StaticSQLConf;
import org.apache.spark.status.ElementTrackingStore;
import org.apache.spark.util.kvstore.KVIndex;
import org.apache.spark.util.kvstore.KVStore;
import org.apache.spark.util.kvstore.KVStoreIterator;

/**
 * The latest reports, kept in Spark's status store. A History Server with a disk store rebuilds its
 * pages from there, and does not replay the log.
 */
final class QueryStore {
  private final ElementTrackingStore store;
  private final int retained;

  QueryStore(ElementTrackingStore store, SparkConf conf) {
    this.store = store;
    this.retained = (Integer) conf.get(StaticSQLConf.UI_RETAINED_EXECUTIONS());
  }

  /** All reports in a store, oldest first. */
  static List<QueryReport> read(KVStore store) {
    return oldest(store, Long.MAX_VALUE);
  }

  List<QueryReport> all() {
    return read(store);
  }

  int retained() {
    return retained;
  }

  /** Replaces the query's earlier report. Adaptive execution may have removed all its joins. */
  void put(QueryReport report) {
    if (report.joins().isEmpty()) {
      store.removeAllByIndexValues(
          QueryReport.class, KVIndex.NATURAL_INDEX_NAME, List.of(report.key()));
      return;
    }
    store.write(report);
    long excess = store.count(QueryReport.class) - retained;
    if (excess > 0) {
      oldest(store, excess).forEach(old -> store.delete(QueryReport.class, old.key()));
    }
  }

  private static List<QueryReport> oldest(KVStore store, long count) {
    List<QueryReport> reports = new ArrayList<>();
    try (KVStoreIterator<QueryReport> stored =
        store.view(QueryReport.class).max(count).closeableIterator()) {
      stored.forEachRemaining(reports::add);
    } catch (Exception e) {
      throw new IllegalStateException("Cannot read Gallop's reports from the status store", e);
    }
    return reports;
  }
}
