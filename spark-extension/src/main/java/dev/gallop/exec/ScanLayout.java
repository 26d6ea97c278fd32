package dev.gallop.exec;

import dev.gallop.datasource.file.ParquetTable;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;

/** How a join has dealt a table's rows to its tasks. */
public sealed interface ScanLayout permits ScanPlan, ScanLayout.Directories {
  /** What is true of the tasks' rows, over the scan's output. */
  Partitioning partitioning();

  /**
   * Groups of whole files for each task, to be read as they are stored. See {@link DirectoryRows}.
   */
  record Directories(List<List<List<ParquetTable.ListedFile>>> tasks, Partitioning partitioning)
      implements ScanLayout {}
}
