package dev.gallop.it;

import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.history.FsHistoryProvider;
import org.apache.spark.deploy.history.HistoryServer;
import org.apache.spark.deploy.history.HistoryServer$;

/** Spark's History Server over a directory of logs. */
final class TestHistoryServer implements AutoCloseable {
  private final HistoryServer server;

  TestHistoryServer(Path logs, SparkConf conf) throws InterruptedException {
    conf.set("spark.history.fs.logDirectory", logs.toString());
    FsHistoryProvider provider = new FsHistoryProvider(conf);
    server =
        new HistoryServer(conf, provider, HistoryServer$.MODULE$.createSecurityManager(conf), 0);
    server.bind();
    provider.start();
    for (int tries = 0; !provider.getListing().hasNext() && tries < 600; tries++) {
      Thread.sleep(50);
    }
  }

  /** The UI of the one application. */
  UiClient application() {
    String id = server.getApplicationList().next().id();
    return new UiClient("http://127.0.0.1:" + server.boundPort() + "/history/" + id);
  }

  @Override
  public void close() {
    server.stop();
  }
}
