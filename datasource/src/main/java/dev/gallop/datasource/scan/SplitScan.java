package dev.gallop.datasource.scan;

import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.RowSource;
import dev.gallop.datasource.file.OpenFile;
import dev.gallop.datasource.file.TableReader;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.sources.Filter;
import org.jspecify.annotations.Nullable;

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
    PieceSizer sizer = new PieceSizer(table, workspace.batchSize());
    return new SplitReader(this, task.splits(), sizer, workspace, counters);
  }

  /** The rows of one split, or null unless Gallop can decode all the columns. */
  public @Nullable RowSource openDecoded(Split split, Workspace workspace, ScanCounters counters) {
    OpenFile file = OpenFile.open(table, split.listed(), counters.read());
    if (!file.isDecodedWhole()) {
      file.close();
      return null;
    }
    // A piece of one batch goes to Spark as it was decoded, with no copy.
    PieceSizer sizer = new PieceSizer(table, workspace.batchSize(), 1);
    SplitReader reader = new SplitReader(this, List.of(), sizer, workspace, counters);
    reader.start(split, file);
    return reader;
  }
}
