package dev.gallop.datasource.scan;

import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.RowSource;
import dev.gallop.datasource.file.TableReader;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.sources.Filter;

/**
 * A table read in stored order, with the filters and projections above its scan absorbed. All
 * expressions are deterministic, and bound to the reader's columns.
 *
 * @param table a reader for any file, as {@link TableReader#forFiles} gives
 * @param filters conjuncts, each applied to the rows that passed the ones before
 * @param pushed what pages may be skipped by
 */
public record SplitScan(
    TableReader table, List<Expression> filters, List<Filter> pushed, List<Expression> outputs)
    implements Serializable {
  /** The task's rows. Their columns are the outputs. */
  public RowSource open(Split.Task task, Workspace workspace, ScanCounters counters) {
    return new SplitReader(this, task.splits().iterator(), workspace, counters);
  }
}
