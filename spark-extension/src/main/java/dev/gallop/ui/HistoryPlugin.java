package dev.gallop.ui;

import dev.gallop.datasource.sql.Scala;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.status.AppHistoryServerPlugin;
import org.apache.spark.status.ElementTrackingStore;
import org.apache.spark.ui.SparkUI;
import org.apache.spark.util.kvstore.KVStore;
import scala.collection.immutable.Seq;

/** Shows the tab in a History Server, for applications whose log has Gallop's events. */
public final class HistoryPlugin implements AppHistoryServerPlugin {
  @Override
  public Seq<SparkListener> createListeners(SparkConf conf, ElementTrackingStore store) {
    QueryStore reports = new QueryStore(store, conf);
    SparkListener replay =
        new SparkListener() {
          @Override
          public void onOtherEvent(SparkListenerEvent event) {
            if (event instanceof QueryEvent query) {
              Failsafe.run("replay an event", () -> reports.put(query.report()));
            }
          }
        };
    return Scala.seq(List.of(replay));
  }

  @Override
  public void setupUI(SparkUI ui) {
    KVStore store = ui.store().store();
    Failsafe.run(
        "attach its tab",
        () -> {
          if (!QueryStore.read(store).isEmpty()) {
            GallopTab.attach(ui, () -> QueryStore.read(store));
          }
        });
  }
}
