package dev.gallop.core.shuffle;

import dev.gallop.core.memory.Reservation;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.store.ColumnBuffer;
import dev.gallop.core.vector.BlockReader;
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

  /** Rows that are grouped by task at a time, while they are in the processor's cache. */
  private static final int STEP_ROWS = 32 << 10;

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
      return BlockReader.copyOf(bytes);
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
  private @Nullable Rows input;
  private int routesDone;
  private boolean ended;

  /**
   * The buffer holds each step's rows task by task. These are each task's runs, as start and end.
   */
  private final IntVector[] runs;

  /** The task whose blocks are being made. Its rows from this position on are left. */
  private int task;

  private int position;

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
    this.runs = Stream.generate(IntVector::new).limit(taskCount).toArray(IntVector[]::new);
    this.task = taskCount - 1;
  }

  /** The blocks, each made when it is asked for. */
  public Stream<Block> blocks() {
    return Stream.generate(() -> Optional.ofNullable(next()))
        .takeWhile(Optional::isPresent)
        .map(Optional::get);
  }

  @Override
  public void close() {
    try (source) {
      reservation.close();
    }
  }

  private @Nullable Block next() {
    while (position == grouped.size()) {
      if (task == runs.length - 1) {
        if (ended) {
          close();
          return null;
        }
        fill();
        task = -1;
      }
      listRows(runs[++task]);
    }
    Rows ofTask =
        Rows.of(
            Columns.of(buffer.columns()),
            Selection.of(grouped.values(), position, grouped.size() - position));
    long valueBytes = gather(ofTask, ofTask.size());
    // The block's size counted only the ids of strings, which may be written out in full.
    while (valueBytes > 8 * MAX_BLOCK_BYTES && block.size() > 1) {
      valueBytes = gather(ofTask, block.size() / 2);
    }
    position += block.size();
    return new Block(
        task, writer.write(block.vectors(), block.size(), task), block.size(), valueBytes);
  }

  /** Fills the block with up to {@code limit} rows, and returns the length of their strings. */
  private long gather(Rows ofTask, int limit) {
    block.clear();
    while (block.size() < limit && !block.isFull()) {
      block.append(ofTask, block.size(), limit - block.size());
    }
    long valueBytes = 0;
    for (Vector column : block.vectors()) {
      valueBytes += column instanceof BytesVector values ? values.totalLength() : 0;
    }
    return valueBytes;
  }

  private void listRows(IntVector taskRuns) {
    grouped.clear();
    position = 0;
    int[] bounds = taskRuns.values();
    for (int run = 0; run < taskRuns.size(); run += 2) {
      int first = bounds[run];
      int count = bounds[run + 1] - first;
      int at = grouped.size();
      int[] out = grouped.extend(count);
      for (int i = 0; i < count; i++) {
        out[at + i] = first + i;
      }
    }
    taskRuns.clear();
  }

  private void fill() {
    buffer.clear();
    long wanted =
        Math.max(
            4L * workspace.batchSize(),
            (long) runs.length * Math.min(ROWS_PER_TASK, workspace.batchSize()));
    long bytes;
    do {
      workspace.checkCancelled();
      Rows current = routesDone < rows.size() ? input : route();
      if (current == null) {
        ended = true;
        return;
      }
      // No more copies at a time than the input has rows, which were cut to a bearable size.
      int count = Math.min(rows.size() - routesDone, Math.min(STEP_ROWS, current.size()));
      if (count > 0) {
        buffer.append(current, groupByTask(routesDone, count));
      }
      routesDone += count;
      bytes = (long) Integer.BYTES * buffer.size() + buffer.byteSize();
    } while (buffer.size() < wanted && bytes < MAX_BUFFER_BYTES && reservation.tryGrow(2 * bytes));
  }

  private @Nullable Rows route() {
    rows.clear();
    tasks.clear();
    routesDone = 0;
    input = source.next();
    if (input != null) {
      router.route(input, rows, tasks);
    }
    return input;
  }

  /** A counting sort of some routes, which notes the runs that they will make in the buffer. */
  private Selection groupByTask(int from, int count) {
    int[] numbers = rows.values();
    int[] taskOf = tasks.values();
    int[] next = ends;
    Arrays.fill(next, 0);
    for (int i = from; i < from + count; i++) {
      next[taskOf[i]]++;
    }
    for (int each = 0, start = 0; each < next.length; each++) {
      int size = next[each];
      next[each] = start;
      if (size > 0) {
        runs[each].add(buffer.size() + start);
        runs[each].add(buffer.size() + start + size);
      }
      start += size;
    }
    int[] out = grouped.resize(count);
    for (int i = from; i < from + count; i++) {
      out[next[taskOf[i]]++] = numbers[i];
    }
    return Selection.of(out, 0, count);
  }
}
