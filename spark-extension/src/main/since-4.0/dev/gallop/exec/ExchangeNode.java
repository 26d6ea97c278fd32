package dev.gallop.exec;

import dev.gallop.datasource.sql.Scala;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.FutureAction;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import scala.Option;
import scala.concurrent.Future;

/** What Spark asks of a shuffle since 4.0. */
public abstract class ExchangeNode extends Exchange implements ShuffleExchangeLike {
  private static final long serialVersionUID = 1L;

  private final transient AtomicReference<Option<FutureAction<MapOutputStatistics>>> job =
      new AtomicReference<>(Scala.option(null));
  private boolean cancelled;

  abstract BlockShuffle shuffle();

  @Override
  public int shuffleId() {
    return shuffle().id();
  }

  /** Spark's version needs lazy fields that only Scala's compiler writes. */
  @Override
  public Future<MapOutputStatistics> submitShuffleJob() {
    Future<MapOutputStatistics> stage = mapOutputStatisticsFuture();
    if (stage instanceof FutureAction<MapOutputStatistics> action) {
      job.set(Scala.option(action));
    }
    return stage;
  }

  // The rest are the trait's fields, through which Spark cancels the job.

  @Override
  public AtomicReference<Option<FutureAction<MapOutputStatistics>>> futureAction() {
    return job;
  }

  @Override
  public void org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$_setter_$futureAction_$eq(
      AtomicReference<Option<FutureAction<MapOutputStatistics>>> initial) {}

  @Override
  public boolean org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$isCancelled() {
    return cancelled;
  }

  @Override
  public void org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$isCancelled_$eq(
      boolean value) {
    cancelled = value;
  }
}
