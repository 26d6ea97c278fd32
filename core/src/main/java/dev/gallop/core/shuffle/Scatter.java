package dev.gallop.core.shuffle;

import dev.gallop.core.memory.Reservation;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.store.ColumnBuffer;
import dev.gallop.core.vector.BlockWriter;
import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowBuffer;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Buffers rows until each task has enough for a block, and then packs them task by task. The rows
 * that a task gets do not depend on how the input was cut into batches.
 */
public final class Scatter implements AutoCloseable {
  /** Shorter blocks cost more for their headers, and in Spark's writer, than for their rows. */
  private static final int ROWS_PER_TASK = 1024;

  private static final int MAX_BLOCK_ROWS = 32 << 10;
  private static final long MAX_BUFFER_BYTES = 32 << 20;
  private static final long MAX_BLOCK_BYTES = 1 << 20;

  /**
   * Some rows for one task. The bytes are valid until the next block is asked for.
   *
   * @param valueBytes what the rows' strings and other values of no fixed size take
   */
  public record Block(int task, ByteBuffer bytes, int rows, long valueBytes) {
    public byte[] copyOfBytes() {
      return Arrays.copyOf(bytes.array(), bytes.limit());
    }
  }

  private final RowSource source;
  private final Router router;
  private final Workspace workspace;
  private final Reservation reservation;
  private final ColumnBuffer buffer;
  private final RowBuffer block;
  private final BlockWriter writer = new BlockWriter();
  private final IntVector rows = new IntVector();
  private final IntVector tasks = new IntVector();
  private final IntVector grouped = new IntVector();
  private final int[] ends;
  private int task;
  private int position;
  private boolean ended;

  public Scatter(
      RowSource source, List<Layout> layouts, Router router, int taskCount, Workspace workspace) {
    this.source = source;
    this.router = router;
    this.workspace = workspace;
    this.reservation = new Reservation(workspace);
    this.buffer = new ColumnBuffer(layouts);
    this.block =
        new RowBuffer(
            layouts, (int) Math.min(MAX_BLOCK_ROWS, 8L * workspace.batchSize()), MAX_BLOCK_BYTES);
    this.ends = new int[taskCount];
  }

  /** The blocks, each made when it is asked for. */
  public Stream<Block> blocks() {
    return Stream.generate(() -> Optional.ofNullable(next()))
        .takeWhile(Optional::isPresent)
        .map(Optional::get);
  }

  private @Nullable Block next() {
    while (position == grouped.size()) {
      if (ended) {
        close();
        return null;
      }
      fill();
      groupByTask();
    }
    while (ends[task] <= position) {
      task++;
    }
    Rows ofTask =
        Rows.of(
            Columns.of(buffer.columns()),
            Selection.of(grouped.values(), position, ends[task] - position));
    block.clear();
    while (block.size() < ofTask.size() && !block.isFull()) {
      block.append(ofTask, block.size(), ofTask.size() - block.size());
    }
    position += block.size();
    long valueBytes = 0;
    for (Vector column : block.vectors()) {
      valueBytes += column instanceof BytesVector values ? values.totalLength() : 0;
    }
    return new Block(
        task, writer.write(block.vectors(), block.size(), task), block.size(), valueBytes);
  }

  @Override
  public void close() {
    try (source) {
      reservation.close();
    }
  }

  private void fill() {
    buffer.clear();
    rows.clear();
    tasks.clear();
    long wanted =
        Math.max(
            4L * workspace.batchSize(),
            (long) ends.length * Math.min(ROWS_PER_TASK, workspace.batchSize()));
    long bytes = 0;
    do {
      workspace.checkCancelled();
      Rows input = source.next();
      if (input == null) {
        ended = true;
        return;
      }
      int first = rows.size();
      router.route(input, rows, tasks);
      if (rows.size() > first) {
        int[] numbers = rows.values();
        for (int i = first, shift = buffer.size(); i < rows.size(); i++) {
          numbers[i] += shift;
        }
        buffer.append(input, Selection.range(0, input.size()));
        bytes =
            3 * rows.byteSize() + Arrays.stream(buffer.columns()).mapToLong(Vector::byteSize).sum();
      }
    } while (rows.size() < wanted && bytes < MAX_BUFFER_BYTES && reservation.tryGrow(2 * bytes));
  }

  /** A counting sort. */
  private void groupByTask() {
    int count = rows.size();
    int[] numbers = rows.values();
    int[] taskOf = tasks.values();
    int[] next = ends;
    Arrays.fill(next, 0);
    for (int i = 0; i < count; i++) {
      next[taskOf[i]]++;
    }
    for (int each = 0, start = 0; each < next.length; each++) {
      int size = next[each];
      next[each] = start;
      start += size;
    }
    int[] out = grouped.resize(count);
    for (int i = 0; i < count; i++) {
      out[next[taskOf[i]]++] = numbers[i];
    }
    task = 0;
    position = 0;
  }
}
