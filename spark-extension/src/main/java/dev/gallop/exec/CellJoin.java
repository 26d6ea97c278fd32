package dev.gallop.exec;

import dev.gallop.core.memory.Workspace;
import dev.gallop.core.shuffle.BlockRows;
import dev.gallop.core.shuffle.Cells;
import dev.gallop.core.shuffle.Sieve;
import dev.gallop.core.vector.ChainedRows;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins two shuffled partitions a few {@link Cells cells} at a time. Its output has no order. */
public final class CellJoin implements RowSource {
  /** The table of this many rows fits the second-level cache. */
  private static final int BUILD_ROWS = 24_000;

  private final Side left;
  private final Side right;
  private final BiFunction<OrderedRows, OrderedRows, RowSource> join;
  private final @Nullable Sieve sieve;
  private final ArrayDeque<Integer> ids = new ArrayDeque<>();
  private final ChainedRows groups = new ChainedRows(this::joinNextGroup);
  private boolean started;

  private record Side(TaskSort sort, ShuffledRows input, Cells cells) {
    long rows(List<Integer> ids) {
      return ids.stream().mapToLong(cells::rows).sum();
    }

    TaskRows take(List<Integer> ids) {
      long rows = rows(ids);
      return new ShuffledRows(cells.take(ids), input.layouts(), rows, 0);
    }
  }

  private record Sifted(RowSource open, long expectedRows) implements TaskRows {}

  private CellJoin(
      Side left,
      Side right,
      BiFunction<OrderedRows, OrderedRows, RowSource> join,
      @Nullable Sieve sieve) {
    this.sieve = sieve;
    this.left = left;
    this.right = right;
    this.join = join;
  }

  /** Joins the sides whole, unless they have the same cells and the right one is large. */
  public static RowSource of(
      OrderedRows left,
      OrderedRows right,
      BiFunction<OrderedRows, OrderedRows, RowSource> join,
      @Nullable Sieve sieve,
      Workspace workspace) {
    if (left instanceof TaskSort leftSort
        && right instanceof TaskSort rightSort
        && leftSort.input() instanceof ShuffledRows first
        && rightSort.input() instanceof ShuffledRows second
        && first.cells() > 0
        && first.cells() == second.cells()
        && second.expectedRows() > Math.min(4L * BUILD_ROWS, 32L * workspace.batchSize())) {
      return new CellJoin(
          new Side(leftSort, first, new Cells(workspace)),
          new Side(rightSort, second, new Cells(workspace)),
          join,
          sieve);
    }
    return join.apply(left, right);
  }

  @Override
  public @Nullable Rows next() {
    return groups.next();
  }

  @Override
  public void close() {
    try (Cells first = left.cells;
        Cells second = right.cells) {
      groups.close();
    }
  }

  private @Nullable RowSource joinNextGroup() {
    if (!started) {
      started = true;
      right.cells.addAll(right.input.blocks());
      left.cells.addAll(left.input.blocks());
      Stream.concat(left.cells.ids().stream(), right.cells.ids().stream())
          .distinct()
          .forEach(ids::add);
    }
    if (ids.isEmpty()) {
      return null;
    }
    List<Integer> group = new ArrayList<>();
    for (long size = 0;
        !ids.isEmpty() && (group.isEmpty() || size + right.cells.rows(ids.element()) <= BUILD_ROWS);
        group.add(ids.remove())) {
      size += right.cells.rows(ids.element());
    }
    TaskRows rightRows = takeRight(group);
    return join.apply(left.sort.over(left.take(group)), right.sort.over(rightRows));
  }

  private TaskRows takeRight(List<Integer> group) {
    long leftCount = left.rows(group);
    boolean leftIsSmall = leftCount <= Math.min(BUILD_ROWS, right.rows(group));
    TaskRows all = right.take(group);
    if (sieve == null || !leftIsSmall || !sieve.pays()) {
      return all;
    }
    RowSource leftRows = new BlockRows(left.cells.peek(group), left.input.layouts());
    return new Sifted(
        sieve.sift(leftRows, (int) leftCount, all.open()), sieve.expectedOf(all.expectedRows()));
  }
}
