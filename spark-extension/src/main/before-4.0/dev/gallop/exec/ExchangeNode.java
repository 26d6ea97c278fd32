package dev.gallop.exec;

import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/** What Spark asks of a shuffle before 4.0. */
public abstract class ExchangeNode extends Exchange implements ShuffleExchangeLike {
  private static final long serialVersionUID = 1L;

  abstract BlockShuffle shuffle();
}
