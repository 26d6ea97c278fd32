package dev.gallop.exec;

import dev.gallop.core.key.KeyRange;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.file.ParquetTable.ListedFile;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.scan.EvenTasks;
import dev.gallop.datasource.scan.OrderedScan;
import dev.gallop.datasource.scan.ScanTask;
import dev.gallop.datasource.scan.Split;
import dev.gallop.datasource.scan.SplitScan;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.write.ColumnNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.QueryPlan$;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** A Parquet table, with the filters and projections above it, in key order or as it is stored. */
public final class GallopScanExec extends GallopRowsExec implements OrderedExec {
  private static final long serialVersionUID = 1L;

  private final transient ParquetTable table;
  private final List<TableReader.Column> columns;
  private final Seq<Attribute> attributes;
  private final Seq<NamedExpression> projections;
  private final Seq<Expression> dataFilters;
  private final Seq<Expression> partitionFilters;
  private final Option<Incidental<ScanLayout>> plan;

  /** Without a plan, it reads the files in stored order. */
  public GallopScanExec(
      ParquetTable table,
      List<TableReader.Column> columns,
      Seq<Attribute> attributes,
      Seq<NamedExpression> projections,
      Seq<Expression> dataFilters,
      Seq<Expression> partitionFilters,
      Option<Incidental<ScanLayout>> plan) {
    this.table = table;
    this.columns = columns;
    this.attributes = attributes;
    this.projections = projections;
    this.dataFilters = dataFilters;
    this.partitionFilters = partitionFilters;
    this.plan = plan;
  }

  @Override
  protected List<@Nullable Object> arguments() {
    return Arrays.asList(
        table, columns, attributes, projections, dataFilters, partitionFilters, plan);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of());
  }

  @Override
  protected SparkPlan withChildren(List<SparkPlan> children) {
    return this;
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.seq(
        Scala.<NamedExpression>list(projections).stream()
            .map(NamedExpression::toAttribute)
            .toList());
  }

  /** Numbers every expression against the table's columns, so that equal scans compare equal. */
  @Override
  public SparkPlan doCanonicalize() {
    List<NamedExpression> outputs = new ArrayList<>();
    for (Expression output : canonical(Expressions.unnamed(Scala.list(projections)))) {
      outputs.add(Expressions.named(output, outputs.size()));
    }
    // A version 2 scan has no attribute for a partition column that only its filters name.
    List<Expression> onPartitions =
        Scala.<Expression>list(partitionFilters).stream()
            .map(filter -> ColumnNames.bind(filter, table.partitionSchema()))
            .toList();
    return new GallopScanExec(
        table,
        columns,
        Scala.seq(List.of()),
        Scala.seq(outputs),
        Scala.seq(canonical(Scala.list(dataFilters))),
        Scala.seq(canonical(onPartitions)),
        plan);
  }

  private List<Expression> canonical(List<Expression> expressions) {
    var input = package$.MODULE$.AttributeSeq(attributes);
    return expressions.stream()
        .map(expression -> QueryPlan$.MODULE$.<Expression>normalizeExpressions(expression, input))
        .toList();
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet$.MODULE$.apply(Scala.<Expression>seq(Scala.list(attributes)));
  }

  @Override
  protected String describe() {
    return "parquet "
        + listed(projections)
        + ", Location: "
        + listed(table.index().rootPaths())
        + ", PartitionFilters: "
        + listed(partitionFilters)
        + ", DataFilters: "
        + listed(dataFilters);
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    Map<String, SQLMetric> metrics = MemoryMetrics.create(sparkContext());
    metrics.putAll(ScanMetrics.create(sparkContext()));
    return metrics;
  }

  /** Null if the files are read in stored order. */
  public @Nullable ScanPlan plan() {
    return layout() instanceof ScanPlan ordered ? ordered : null;
  }

  @Override
  public Partitioning outputPartitioning() {
    return plan.isDefined() ? plan.get().get().partitioning() : new UnknownPartitioning(0);
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return InputOrder.ascending(layout() instanceof ScanPlan ordered ? ordered.keys() : List.of());
  }

  @Override
  public boolean isOrdered() {
    return plan() != null;
  }

  @Override
  public Tasks<OrderedRows> executeOrdered() {
    Divisible<OrderedRows> ranges = divisible();
    return ranges.execute(ranges.shares());
  }

  @Override
  public Divisible<OrderedRows> divisible() {
    return new ScanRanges(this, Objects.requireNonNull(plan()));
  }

  /** Waits for the scan's subqueries, and gives a task for each range and its zones. */
  public Tasks<OrderedRows> executeOrdered(List<KeyRange> ranges, List<Zones> shares) {
    return executeQuery(() -> {
      ScanPlan planned = Objects.requireNonNull(plan());
      ScanMetrics.postTotals(this, planned.files(), planned.pages(), planned.bytes());
      planned.reader().share(sparkContext());
      List<NamedExpression> outputs = Scala.list(projections);
      List<Expression> keys =
          bind(planned.keys().stream().map(key -> Expressions.substitute(key, outputs)).toList());
      OrderedScan scan =
          new OrderedScan(
              planned.reader(),
              boundFilters(),
              pushedFilters(),
              keys,
              planned.layout(),
              boundOutputs());
      Predicate<ListedFile> isWanted = runtimePartitionFilter();
      List<ScanTask> tasks =
          IntStream.range(0, ranges.size())
              .mapToObj(i -> planned.table().task(ranges.get(i), shares.get(i), isWanted))
              .toList();
      ScanJob job = job();
      return Tasks.of(
          sparkContext(), tasks, ScanTask.class, (zones, task) -> job.ordered(scan, zones, task));
    });
  }

  @Override
  protected Tasks<TaskRows> doExecuteRows() {
    if (isOrdered()) {
      return executeAsRows();
    }

    Predicate<ListedFile> isWanted = runtimePartitionFilter();
    ScanJob job = job();
    if (layout() instanceof ScanLayout.Directories directories) {
      List<ScanJob.Groups> tasks =
          directories.tasks().stream()
              .map(groups ->
                  groups.stream()
                      .map(files -> Split.whole(files.stream().filter(isWanted).toList()))
                      .toList())
              .map(ScanJob.Groups::new)
              .toList();
      SplitScan scan = scanOf(tasks.stream().flatMap(task -> task.splits().stream()).toList());
      return Tasks.of(
          sparkContext(),
          tasks,
          ScanJob.Groups.class,
          (groups, task) -> job.grouped(scan, groups, task));
    }
    List<Split.Task> tasks =
        EvenTasks.of(
            session(),
            table.list(Scala.list(partitionFilters), Scala.list(dataFilters)).stream()
                .filter(isWanted)
                .toList());
    SplitScan scan = scanOf(tasks);
    return Tasks.of(
        sparkContext(), tasks, Split.Task.class, (splits, task) -> job.stored(scan, splits, task));
  }

  private SplitScan scanOf(List<Split.Task> tasks) {
    List<ListedFile> files =
        tasks.stream()
            .flatMap(task -> task.splits().stream())
            .map(Split::listed)
            .distinct()
            .toList();
    ScanMetrics.postTotals(this, files.size(), 0, 0);
    TableReader reader =
        TableReader.of(session(), table, columns).forFiles(session(), table, files);
    reader.share(sparkContext());
    return new SplitScan(reader, boundFilters(), pushedFilters(), boundOutputs());
  }

  private @Nullable ScanLayout layout() {
    return plan.isDefined() ? plan.get().get() : null;
  }

  private ScanJob job() {
    return new ScanJob(settings(), ScanMetrics.of(this), MemoryMetrics.of(this));
  }

  private List<Expression> bind(List<Expression> expressions) {
    return Expressions.bindAll(expressions, Scala.<Attribute>list(attributes));
  }

  private List<Expression> boundOutputs() {
    return bind(Expressions.unnamed(Scala.list(projections)));
  }

  private List<Expression> boundFilters() {
    return bind(ScanFilters.inSafeOrder(Scala.list(dataFilters)));
  }

  private List<Filter> pushedFilters() {
    return conf().parquetFilterPushDown()
        ? ScanFilters.pushable(Scala.list(dataFilters), storedAttributes())
        : List.of();
  }

  /** The partition filters with subqueries. The others were applied when the files were listed. */
  private Predicate<ListedFile> runtimePartitionFilter() {
    return ScanFilters.onDirectories(
        bind(
            Scala.<Expression>list(partitionFilters).stream()
                .filter(Expressions::hasSubquery)
                .toList()),
        columns);
  }

  /** With the names that they have in the files. */
  private List<Attribute> storedAttributes() {
    List<Attribute> all = Scala.list(attributes);
    return IntStream.range(0, all.size())
        .filter(column -> columns.get(column).isStored())
        .mapToObj(column -> {
          StructField stored = columns.get(column).field();
          return all.get(column).withName(stored.name()).withDataType(stored.dataType());
        })
        .toList();
  }
}
