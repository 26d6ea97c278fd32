package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.key.Key;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** A running join: it picks the output columns, keeps the metrics, and is closed with its task. */
public final class JoinTask implements RowSource {
  /**
   * What a join's tasks share.
   *
   * @param positions of the output columns, among those of the rows that the join makes
   */
  public record Factory(List<Integer> positions, GallopSettings settings, JoinMetrics metrics)
      implements Serializable {
    /** Rows that start the join when they are opened. */
    public TaskRows rows(TaskContext context, Function<Workspace, RowSource> join) {
      return () -> {
        long start = System.nanoTime();
        RowSource source =
            TaskScope.own(
                context, join.apply(TaskWorkspace.open(context, settings, metrics.memory())));
        metrics.time().add(System.nanoTime() - start);
        return new JoinTask(source, this);
      };
    }
  }

  private final RowSource join;
  private final int[] positions;
  private final JoinMetrics metrics;

  private JoinTask(RowSource join, Factory factory) {
    this.join = join;
    this.positions = factory.positions.stream().mapToInt(Integer::intValue).toArray();
    this.metrics = factory.metrics;
  }

  @Override
  public @Nullable Rows next() {
    long start = System.nanoTime();
    Rows joined = join.next();
    metrics.time().add(System.nanoTime() - start);
    if (joined == null) {
      return null;
    }
    metrics.rows().add(joined.size());
    return Rows.of((column, rows, out) -> gather(joined, column, rows, out), joined.size());
  }

  @Override
  public void seek(Key key) {
    join.seek(key);
  }

  @Override
  public void close() {
    join.close();
  }

  private void gather(Rows joined, int column, Selection rows, Vector out) {
    long start = System.nanoTime();
    joined.gather(positions[column], rows, out);
    metrics.time().add(System.nanoTime() - start);
  }
}
