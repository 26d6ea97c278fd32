package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.shuffle.BlockRows;
import dev.gallop.core.shuffle.Router;
import dev.gallop.core.shuffle.Scatter;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowSource;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Rows that every task can read. */
public final class BroadcastRows implements TaskRows, Serializable {
  private static final long serialVersionUID = 1L;

  /** What each executor has made of a broadcast, for as long as Spark keeps its bytes. */
  @SuppressWarnings("UndefinedEquals") // Keyed by the very array.
  private static final Map<byte[][], Object[]> DERIVED = new WeakHashMap<>();

  private final Broadcast<byte[][]> blocks;
  private final List<Layout> layouts;
  private final long rowCount;

  /** Where the rows are, if not in the blocks. */
  private final @Nullable TaskRows reread;

  private BroadcastRows(
      Broadcast<byte[][]> blocks, List<Layout> layouts, long rowCount, @Nullable TaskRows reread) {
    this.reread = reread;
    this.blocks = blocks;
    this.rowCount = rowCount;
    this.layouts = layouts;
  }

  static BroadcastRows collect(SparkPlan node, Tasks<TaskRows> input) {
    List<Layout> layouts = ValueType.layouts(Inputs.types(node));
    GallopSettings settings = GallopSettings.of(node.conf());
    MemoryMetrics memory = MemoryMetrics.of(node);
    SQLMetric count = node.longMetric(BlockShuffle.ROWS);
    SQLMetric size = node.longMetric(BlockShuffle.DATA_SIZE);
    RDD<byte[]> packed =
        input.flatten(
            byte[].class,
            (rows, task) -> {
              Scatter scatter =
                  new Scatter(
                      rows.open(),
                      layouts,
                      Router::toFirstTask,
                      1,
                      TaskWorkspace.open(task, settings, memory));
              TaskWorkspace.onCompletion(task, scatter::close);
              return scatter
                  .blocks()
                  .map(block -> {
                    count.add(block.rows());
                    size.add(block.bytes().limit());
                    return block.copyOfBytes();
                  })
                  .iterator();
            });
    byte[][] all = packed.toJavaRDD().collect().toArray(byte[][]::new);
    return new BroadcastRows(
        node.sparkContext().broadcast(all, Scala.classTag(byte[][].class)),
        layouts,
        count.value(),
        null);
  }

  /** Each executor runs the tasks itself. An empty broadcast ties what it derives to the query. */
  static BroadcastRows reread(SparkPlan node, Tasks<TaskRows> scan, long expectedRows) {
    return new BroadcastRows(
        node.sparkContext().broadcast(new byte[0][], Scala.classTag(byte[][].class)),
        ValueType.layouts(Inputs.types(node)),
        expectedRows,
        new AllTasks(scan));
  }

  @Override
  public long expectedRows() {
    return rowCount;
  }

  /** Unlike other rows, these can be opened any number of times. */
  @Override
  public RowSource open() {
    return reread != null
        ? reread.open()
        : new BlockRows(Arrays.stream(blocks.value()).map(ByteBuffer::wrap).iterator(), layouts);
  }

  /**
   * One thing that an executor makes of the rows once, such as an index, and its tasks then share.
   */
  public <T> T derive(Class<T> type, Function<RowSource, T> maker) {
    Object[] slot;
    byte[][] key = blocks.value();
    synchronized (DERIVED) {
      slot = DERIVED.computeIfAbsent(key, unused -> new Object[1]);
    }
    synchronized (slot) {
      if (slot[0] == null) {
        slot[0] = maker.apply(open());
      }
      return type.cast(slot[0]);
    }
  }
}
