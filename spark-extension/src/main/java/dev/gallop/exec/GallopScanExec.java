package dev.gallop.exec;

import dev.gallop.core.vector.Vector;
import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.file.ParquetTable.ListedFile;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.scan.OrderedScan;
import dev.gallop.datasource.scan.ScanTask;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.VectorRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.QueryPlan$;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A Parquet table read in key order, with the filters and projections above it. It makes no RDD of
 * its own, because batches cannot carry a seek: the join's tasks open it as a cursor.
 */
public final class GallopScanExec extends GallopExec {
  private static final long serialVersionUID = 1L;

  private final transient ParquetTable table;
  private final List<TableReader.Column> columns;
  private final Seq<Attribute> attributes;
  private final Seq<NamedExpression> projections;
  private final Seq<Expression> dataFilters;
  private final Seq<Expression> partitionFilters;
  private final boolean columnar;
  private final Incidental<ScanPlan> plan;

  /** {@code columnar} must be as in the join, or Spark would put a conversion between the two. */
  public GallopScanExec(
      ParquetTable table,
      List<TableReader.Column> columns,
      Seq<Attribute> attributes,
      Seq<NamedExpression> projections,
      Seq<Expression> dataFilters,
      Seq<Expression> partitionFilters,
      boolean columnar,
      Incidental<ScanPlan> plan) {
    this.table = table;
    this.columns = columns;
    this.attributes = attributes;
    this.projections = projections;
    this.dataFilters = dataFilters;
    this.partitionFilters = partitionFilters;
    this.columnar = columnar;
    this.plan = plan;
  }

  @Override
  List<@Nullable Object> arguments() {
    return Arrays.asList(
        table, columns, attributes, projections, dataFilters, partitionFilters, columnar, plan);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of());
  }

  @Override
  SparkPlan withChildren(List<SparkPlan> children) {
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
    return new GallopScanExec(
        table,
        columns,
        Scala.seq(List.of()),
        Scala.seq(outputs),
        Scala.seq(canonical(Scala.list(dataFilters))),
        Scala.seq(canonical(Scala.list(partitionFilters))),
        columnar,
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
  public boolean supportsColumnar() {
    return columnar;
  }

  @Override
  String describe() {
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
  Map<String, SQLMetric> createMetrics() {
    return ScanMetrics.create(sparkContext());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    throw new IllegalStateException(nodeName() + " runs only inside one of Gallop's joins");
  }

  long plannedRows() {
    return plan.get().shares().stream().mapToLong(Zones::totalRows).sum();
  }

  /** Waits for the scan's subqueries, and describes its work. The keys are over its output. */
  JoinInput toInput(List<Expression> keys) {
    prepare();
    waitForSubqueries();
    ScanPlan planned = plan.get();
    planned.reader().share(sparkContext());
    postDriverMetrics(planned);

    List<Attribute> input = Scala.list(attributes);
    List<NamedExpression> outputs = Scala.list(projections);
    List<Expression> conjuncts = Scala.list(dataFilters);
    OrderedScan scan =
        new OrderedScan(
            planned.reader(),
            Expressions.bindAll(ScanFilters.inSafeOrder(conjuncts), input),
            conf().parquetFilterPushDown()
                ? ScanFilters.pushable(conjuncts, storedAttributes())
                : List.of(),
            Expressions.bindAll(
                keys.stream().map(key -> Expressions.substitute(key, outputs)).toList(), input),
            planned.layout(),
            Expressions.bindAll(Expressions.unnamed(outputs), input));

    Predicate<ListedFile> isWanted = runtimePartitionFilter();
    List<ScanTask> tasks =
        IntStream.range(0, planned.ranges().size())
            .mapToObj(
                i ->
                    planned
                        .table()
                        .task(planned.ranges().get(i), planned.shares().get(i), isWanted))
            .toList();
    return new JoinInput(new JoinInput.Source(scan, ScanMetrics.of(this)), tasks);
  }

  private List<Attribute> storedAttributes() {
    List<Attribute> all = Scala.list(attributes);
    return IntStream.range(0, all.size())
        .filter(column -> columns.get(column).partitionIndex() < 0)
        .mapToObj(all::get)
        .toList();
  }

  /** The partition filters with subqueries. The others were applied when the files were listed. */
  private Predicate<ListedFile> runtimePartitionFilter() {
    List<BasePredicate> filters =
        Scala.<Expression>list(partitionFilters).stream()
            .filter(Expressions::hasSubquery)
            .map(filter -> Expressions.compile(Expressions.bind(filter, Scala.list(attributes))))
            .toList();
    VectorRow row = new VectorRow(plan.get().reader().types());
    IdentityHashMap<List<Vector>, Boolean> verdicts = new IdentityHashMap<>();
    return file ->
        verdicts.computeIfAbsent(
            file.partitionValues(),
            values -> {
              for (int column = 0; column < columns.size(); column++) {
                int index = columns.get(column).partitionIndex();
                if (index >= 0) {
                  row.show(column, values.get(index));
                }
              }
              return filters.stream().allMatch(filter -> filter.eval(row));
            });
  }

  private void postDriverMetrics(ScanPlan planned) {
    SQLMetric files = longMetric(ScanMetrics.FILES);
    SQLMetric pages = longMetric(ScanMetrics.PAGES_TOTAL);
    files.set(planned.files());
    pages.set(planned.pages());
    String execution = sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    SQLMetrics.postDriverMetricUpdates(sparkContext(), execution, Scala.seq(List.of(files, pages)));
  }
}
