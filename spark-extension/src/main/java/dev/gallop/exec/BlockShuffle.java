package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.shuffle.Scatter;
import dev.gallop.core.vector.Layout;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.FutureAction;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.ThreadUtils;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.Tuple2;
import scala.concurrent.Future;
import scala.concurrent.Future$;
import scala.concurrent.duration.Duration$;

/**
 * A shuffle of blocks of columns. Each block travels as the bytes of one of Spark's rows, so that
 * Spark's own serializer, writers and readers carry it, under any shuffle manager.
 */
public final class BlockShuffle {
  static final String ROWS = "numOutputRows";
  static final String DATA_SIZE = "dataSize";
  private static final String BLOCK_SIZE = "blockSize";

  private final SparkPlan node;
  private final List<Layout> layouts;
  private final int cells;
  private final RowCounts counts;
  private final ShuffleDependency<Object, InternalRow, InternalRow> dependency;
  private @Nullable FutureAction<MapOutputStatistics> mapStage;

  /** Takes a node that has the {@link #createMetrics metrics}, and the rows of its child. */
  BlockShuffle(SparkPlan node, Tasks<TaskRows> input, Routers routers, int partitions) {
    this(node, input, routers, partitions, 0);
  }

  /**
   * With cells, the routers choose among those, and cell {@code c} is in partition {@code c %
   * partitions}.
   */
  BlockShuffle(SparkPlan node, Tasks<TaskRows> input, Routers routers, int partitions, int cells) {
    this.node = node;
    this.cells = cells;
    this.layouts = ValueType.layouts(Inputs.types(node));
    this.counts = new RowCounts(partitions);
    node.sparkContext().register(counts);
    Writing writing =
        new Writing(
            layouts,
            routers,
            partitions,
            Math.max(cells, partitions),
            keepsRows(partitions),
            GallopSettings.of(node.conf()),
            MemoryMetrics.of(node),
            node.longMetric(ROWS),
            node.longMetric(DATA_SIZE),
            counts);
    this.dependency =
        new ShuffleDependency<>(
            input.flatten((rows, task) -> writing.blocks(rows, task)),
            new PartitionIdPassthrough(partitions),
            new UnsafeRowSerializer(0, node.longMetric(BLOCK_SIZE)),
            Scala.option(null),
            Scala.option(null),
            false,
            ShuffleExchangeExec.createShuffleWriteProcessor(node.metrics()),
            Scala.classTag(Object.class),
            Scala.classTag(InternalRow.class),
            Scala.classTag(InternalRow.class));
  }

  static Map<String, SQLMetric> createMetrics(SparkContext context) {
    Map<String, SQLMetric> metrics = MemoryMetrics.create(context);
    metrics.putAll(
        Scala.javaMap(SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(context)));
    metrics.putAll(Scala.javaMap(SQLShuffleReadMetricsReporter.createShuffleReadMetrics(context)));
    metrics.put(ROWS, SQLMetrics.createMetric(context, "number of output rows"));
    metrics.put(DATA_SIZE, SQLMetrics.createSizeMetric(context, "data size as rows", -1));
    metrics.put(BLOCK_SIZE, SQLMetrics.createSizeMetric(context, "data size as blocks", -1));
    return metrics;
  }

  int id() {
    return dependency.shuffleId();
  }

  int mappers() {
    return dependency.rdd().getNumPartitions();
  }

  int partitions() {
    return dependency.partitioner().numPartitions();
  }

  /** Starts the map stage, once. */
  synchronized Future<MapOutputStatistics> submit() {
    if (mappers() == 0) {
      return Future$.MODULE$.successful(null);
    }
    if (mapStage == null) {
      mapStage = node.sparkContext().submitMapStage(dependency);
    }
    return mapStage;
  }

  /** Waits for the map stage. A task that ran twice may count twice. */
  public long[] rowsByPartition() {
    await(submit());
    return counts.value();
  }

  static void await(Future<MapOutputStatistics> stage) {
    try {
      ThreadUtils.awaitReady(stage, Duration$.MODULE$.Inf());
    } catch (SparkException e) {
      throw new IllegalStateException("Could not wait for a shuffle", e);
    }
    // This throws the stage's own error, not one that wraps it.
    stage.value().get().get();
  }

  public Tasks<TaskRows> read() {
    return read(
        IntStream.range(0, partitions())
            .mapToObj(partition -> ShuffleRead.coalesced(partition, partition + 1))
            .toList());
  }

  Tasks<TaskRows> read(List<ShufflePartitionSpec> specs) {
    List<Layout> types = layouts;
    int cellCount = cells;
    long[] known = counts.value();
    long[] expected =
        specs.stream()
            .mapToLong(spec ->
                spec instanceof CoalescedPartitionSpec range
                    ? Arrays.stream(known, range.startReducerIndex(), range.endReducerIndex()).sum()
                    : 0)
            .toArray();
    ShuffledRowRDD blocks =
        new ShuffledRowRDD(dependency, node.metrics(), specs.toArray(ShufflePartitionSpec[]::new));
    return Tasks.overIndexed(
        blocks,
        (index, rows, task) ->
            new ShuffledRows(
                IteratorUtils.transformedIterator(rows, BlockShuffle::bytesOf),
                types,
                expected[index],
                cellCount));
  }

  private static ByteBuffer bytesOf(InternalRow block) {
    UnsafeRow row = (UnsafeRow) block;
    return ByteBuffer.wrap((byte[]) row.getBaseObject(), 0, row.getSizeInBytes());
  }

  /** Spark's own manager serializes each row at once, up to a count of partitions. */
  private static boolean keepsRows(int partitions) {
    return SparkEnv.get().shuffleManager().getClass() != SortShuffleManager.class
        || partitions > SortShuffleManager.MAX_SHUFFLE_OUTPUT_PARTITIONS_FOR_SERIALIZED_MODE();
  }

  private record Writing(
      List<Layout> layouts,
      Routers routers,
      int partitions,
      int targets,
      boolean copies,
      GallopSettings settings,
      MemoryMetrics memory,
      SQLMetric rows,
      SQLMetric dataSize,
      RowCounts counts)
      implements Serializable {
    Iterator<Product2<Object, InternalRow>> blocks(TaskRows input, TaskContext task) {
      Scatter scatter =
          new Scatter(
              input.open(),
              layouts,
              routers.get(),
              targets,
              TaskWorkspace.open(task, settings, memory));
      TaskWorkspace.onCompletion(task, scatter::close);
      return scatter.blocks().map(this::record).iterator();
    }

    private Product2<Object, InternalRow> record(Scatter.Block block) {
      rows.add(block.rows());
      counts.add(block);
      // What Spark's exchange would count, since adaptive execution broadcasts by this size.
      dataSize.add((long) Long.BYTES * (layouts.size() + 1) * block.rows() + block.valueBytes());
      UnsafeRow row = new UnsafeRow(0);
      ByteBuffer bytes = copies ? ByteBuffer.wrap(block.copyOfBytes()) : block.bytes();
      row.pointTo(
          bytes.array(), (long) Platform.BYTE_ARRAY_OFFSET + bytes.arrayOffset(), bytes.limit());
      return new Tuple2<>(block.task() % partitions, row);
    }
  }
}
