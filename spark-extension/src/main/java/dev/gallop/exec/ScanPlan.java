package dev.gallop.exec;

import dev.gallop.core.key.KeyRange;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.scan.KeyLayout;
import dev.gallop.datasource.scan.ZonedTable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;

/**
 * What the planner found out about a table that is read in key order, and how it divided it.
 *
 * @param keys over the scan's output, most significant first
 * @param shares the zones that each task reads for its range
 * @param partitioning what is true of the tasks' rows, over the scan's output
 * @param pages the data pages in the columns that are read
 * @param bytes the size of those columns in the files
 */
public record ScanPlan(
    TableReader reader,
    List<Expression> keys,
    KeyLayout layout,
    ZonedTable table,
    List<KeyRange> ranges,
    List<Zones> shares,
    Partitioning partitioning,
    int files,
    long pages,
    long bytes)
    implements ScanLayout {
  /** The rows that the tasks may read in all. */
  public long rows() {
    return shares.stream().mapToLong(Zones::totalRows).sum();
  }
}
