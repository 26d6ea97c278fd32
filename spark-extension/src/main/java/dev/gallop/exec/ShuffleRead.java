package dev.gallop.exec;

import dev.gallop.datasource.sql.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.jspecify.annotations.Nullable;

/**
 * A {@link GallopExchangeExec}, behind whatever reuse and adaptive execution have put above it.
 *
 * @param adaptive what adaptive execution has made of its partitions, if anything
 */
public record ShuffleRead(GallopExchangeExec exchange, @Nullable AQEShuffleReadExec adaptive) {
  public static @Nullable ShuffleRead of(SparkPlan plan) {
    if (plan instanceof AQEShuffleReadExec read) {
      ShuffleRead below = of(read.child());
      return below == null ? null : new ShuffleRead(below.exchange, read);
    } else if (plan instanceof ShuffleQueryStageExec stage) {
      return of(stage.plan());
    } else if (plan instanceof ReusedExchangeExec reused) {
      return of(reused.child());
    }
    return plan instanceof GallopExchangeExec exchange ? new ShuffleRead(exchange, null) : null;
  }

  static ShufflePartitionSpec coalesced(int from, int to) {
    return new CoalescedPartitionSpec(from, to, Scala.option(null));
  }

  Tasks<TaskRows> rows() {
    return adaptive == null
        ? exchange.shuffle().read()
        : read(Scala.list(adaptive.partitionSpecs()));
  }

  /**
   * The partitions as units, which are sliced by map task. Null if Spark has split them already.
   */
  <T> @Nullable Divisible<T> divisible(Function<Tasks<TaskRows>, Tasks<T>> then) {
    BlockShuffle shuffle = exchange.shuffle();
    List<Divisible.Share> planned = new ArrayList<>();
    if (adaptive == null) {
      IntStream.range(0, shuffle.partitions())
          .forEach(unit -> planned.add(Divisible.Share.whole(unit, unit + 1)));
    } else {
      for (ShufflePartitionSpec spec :
          Scala.<ShufflePartitionSpec>list(adaptive.partitionSpecs())) {
        if (!(spec instanceof CoalescedPartitionSpec range)) {
          return null;
        }
        planned.add(Divisible.Share.whole(range.startReducerIndex(), range.endReducerIndex()));
      }
    }
    return new Divisible<>() {
      @Override
      public List<Share> shares() {
        return planned;
      }

      @Override
      public void startCounting() {
        shuffle.submit();
      }

      @Override
      public long[] rowsByUnit() {
        return shuffle.rowsByPartition();
      }

      @Override
      public int maxSlices(int unit) {
        return shuffle.mappers();
      }

      @Override
      public Tasks<T> execute(List<Share> shares) {
        return then.apply(
            read(shares.stream().map(share -> specOf(share, shuffle.mappers())).toList()));
      }
    };
  }

  private static ShufflePartitionSpec specOf(Divisible.Share share, long mappers) {
    if (share.slices() == 1) {
      return coalesced(share.from(), share.to());
    }
    return new PartialReducerPartitionSpec(
        share.from(),
        (int) (mappers * share.slice() / share.slices()),
        (int) (mappers * (share.slice() + 1) / share.slices()),
        0);
  }

  private Tasks<TaskRows> read(List<ShufflePartitionSpec> specs) {
    if (adaptive != null) {
      // This posts its metrics. The RDD is never run.
      adaptive.doExecuteColumnar();
    }
    return exchange.shuffle().read(specs);
  }
}
