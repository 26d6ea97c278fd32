package dev.gallop.datasource.scan;

import dev.gallop.core.memory.Workspace;
import dev.gallop.core.zone.ZonedCursor;
import dev.gallop.datasource.file.TableReader;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.sources.Filter;

/**
 * A table as an ordered source, with the filters and projections above its scan absorbed. All
 * expressions are deterministic, and bound to the reader's columns.
 *
 * @param filters conjuncts, each applied to the rows that passed the ones before
 * @param pushed what pages may be skipped by
 * @param keys most significant first
 */
public record OrderedScan(
    TableReader table,
    List<Expression> filters,
    List<Filter> pushed,
    List<Expression> keys,
    KeyLayout layout,
    List<Expression> outputs)
    implements Serializable {

  /** The task's rows in key order. The cursor's columns are the outputs. */
  public ZonedCursor open(ScanTask task, Workspace workspace, ScanCounters counters) {
    return new ScanCursor(this, task, workspace, counters);
  }
}
