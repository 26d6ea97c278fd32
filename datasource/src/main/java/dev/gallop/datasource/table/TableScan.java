package dev.gallop.datasource.table;

import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.scan.EvenTasks;
import dev.gallop.datasource.write.PartitionFilter;
import dev.gallop.datasource.write.SortBy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.FieldReference;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportOrdering;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeFiltering;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScan;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A scan by Gallop's reader. Spark's Parquet scan lists, prunes and splits the files, and Spark
 * still applies the data filters to the rows that come out.
 */
public final class TableScan
    implements Batch, SupportsReportStatistics, SupportsReportOrdering, SupportsRuntimeFiltering {
  /**
   * An order holds only if no task reads two files. Beyond this many tasks, it is given up if it
   * would more than double their number.
   */
  private static final int CHEAP_TASKS = 64;

  /**
   * A sorted column can take next to no bytes in its file, and Spark would broadcast a hundred
   * million such rows. So a value counts for at least this much.
   */
  private static final int MIN_VALUE_BYTES = 4;

  private final SparkSession session;
  private final ParquetScan parquet;
  private @Nullable Plan plan;
  private @Nullable PartitionReaderFactory readers;
  private boolean mayEvenTasks;
  private List<PartitionFilter> runtimeFilters = List.of();

  /** Each task's splits, and what the footers say of them. */
  private record Plan(
      List<List<PartitionedFile>> tasks, List<SortBy.Key> order, FooterSummary footers) {
    List<PartitionedFile> splits() {
      return tasks.stream().flatMap(List::stream).toList();
    }
  }

  TableScan(SparkSession session, ParquetScan parquet) {
    this.session = session;
    this.parquet = parquet;
  }

  /**
   * The same rows, for a plan that cannot tell which task has which. Any other gets Spark's tasks,
   * on which a seeded sample depends. Those are whole row groups, and a few are seldom even.
   */
  public synchronized TableScan inAnyTasks() {
    TableScan copy = new TableScan(session, parquet);
    copy.plan = plan;
    copy.readers = readers;
    copy.mayEvenTasks = true;
    return copy;
  }

  /** The same rows, as Spark would scan them. */
  public ParquetScan parquet() {
    return parquet;
  }

  @Override
  public StructType readSchema() {
    return parquet.readSchema();
  }

  @Override
  public String description() {
    return parquet
        .description()
        .replaceFirst("^ParquetScan", GallopSource.NAME)
        .replace("Format: parquet, ", "");
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    if (mayEvenTasks
        && plan().order.isEmpty()
        && createReaderFactory() instanceof ScanReaders own
        && own.spark() == null) {

      List<ParquetTable.ListedFile> files =
          plan().splits().stream()
              .filter(split -> split.start() == 0 && passesRuntimeFilters(split))
              .map(own::listed)
              .toList();
      return EvenTasks.of(session, files).stream()
          .map(ScanReaders.OwnTask::new)
          .toArray(InputPartition[]::new);
    }
    List<InputPartition> partitions = new ArrayList<>();
    for (List<PartitionedFile> task : plan().tasks) {
      PartitionedFile[] wanted =
          task.stream().filter(this::passesRuntimeFilters).toArray(PartitionedFile[]::new);
      if (wanted.length > 0) {
        partitions.add(new FilePartition(partitions.size(), wanted));
      }
    }
    return partitions.toArray(InputPartition[]::new);
  }

  @Override
  public synchronized PartitionReaderFactory createReaderFactory() {
    // Spark asks for each copy of its plan, and its own factory makes a broadcast every time.
    if (readers == null) {
      readers = ScanReaders.of(session, parquet, FooterSummary.filesOf(plan().splits()));
    }
    return readers;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return new CustomMetric[] {new PagesRead()};
  }

  @Override
  public SortOrder[] outputOrdering() {
    return plan().order.stream().map(SortBy.Key::toSpark).toArray(SortOrder[]::new);
  }

  @Override
  public Statistics estimateStatistics() {
    FooterSummary footers = plan().footers;
    long floor = footers.rows().orElse(0) * MIN_VALUE_BYTES * Math.max(1, readSchema().size());
    long stored = parquet.estimateStatistics().sizeInBytes().orElse(0);
    long bytes = Math.max(stored, floor);
    return new Statistics() {
      @Override
      public OptionalLong sizeInBytes() {
        return OptionalLong.of(bytes);
      }

      @Override
      public OptionalLong numRows() {
        return footers.rows();
      }
    };
  }

  @Override
  public NamedReference[] filterAttributes() {
    return Arrays.stream(parquet.readPartitionSchema().fieldNames())
        .map(FieldReference::column)
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Filter[] filters) {
    runtimeFilters =
        Arrays.stream(filters)
            .flatMap(
                each -> Stream.ofNullable(PartitionFilter.of(each, parquet.readPartitionSchema())))
            .toList();
  }

  /** Spark reuses the exchange above equal scans, having compared their runtime filters itself. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableScan scan
        && parquet.equals(scan.parquet)
        && parquet.options().equals(scan.parquet.options());
  }

  @Override
  public int hashCode() {
    return readSchema().hashCode();
  }

  private boolean passesRuntimeFilters(PartitionedFile split) {
    return runtimeFilters.stream().allMatch(filter -> filter.test(split.partitionValues()));
  }

  private synchronized Plan plan() {
    if (plan == null) {
      List<List<PartitionedFile>> packed =
          Arrays.stream(parquet.planInputPartitions())
              .map(partition -> List.of(((FilePartition) partition).files()))
              .toList();
      List<PartitionedFile> splits = packed.stream().flatMap(List::stream).toList();
      FooterSummary footers =
          FooterSummary.of(splits, parquet.readDataSchema(), parquet.hadoopConf());
      plan =
          footers.order().isEmpty() || splits.size() > Math.max(CHEAP_TASKS, 2 * packed.size())
              ? new Plan(packed, List.of(), footers)
              : new Plan(splits.stream().map(List::of).toList(), footers.order(), footers);
    }
    return plan;
  }
}
