package dev.gallop.ui;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Advice;
import dev.gallop.decision.Decision;
import dev.gallop.decision.Decision.Placement;
import dev.gallop.decision.Decisions;
import dev.gallop.exec.GallopExec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.jspecify.annotations.Nullable;

/** Puts each join's decision together with one execution's metrics. */
final class JoinReporter {
  private static final String ROWS = "numOutputRows";
  private static final int MAX_TASK_BARS = 100;

  private final QueryMetrics metrics;
  private final Disclosure disclosure;
  private final Map<Decision, ZoneChart> charts = new HashMap<>();

  JoinReporter(QueryMetrics metrics, Disclosure disclosure) {
    this.metrics = metrics;
    this.disclosure = disclosure;
  }

  /** The joins of a plan as it stands, and those that ran to fill a cache that it reads. */
  List<JoinReport> joinsOf(SparkPlan plan, QueryReport.Status status) {
    List<JoinReport> joins = new ArrayList<>();
    for (SparkPlan node : Decisions.nodes(plan)) {
      Decision decision = Decisions.ofJoin(node);
      if (decision != null) {
        joins.add(report(node, decision, status));
      } else if (node instanceof InMemoryTableScanExec cache) {
        joinsOf(cache.relation().cachedPlan(), status).stream()
            .filter(join -> join.tasks() > 0)
            .forEach(joins::add);
      }
    }
    return joins.stream().distinct().sorted(Comparator.comparingLong(JoinReport::joinId)).toList();
  }

  private JoinReport report(SparkPlan node, Decision decision, QueryReport.Status status) {
    Decision.Outcome outcome = decision.outcome();
    List<SparkPlan> left = pipeline(node.children().head());
    List<SparkPlan> right = pipeline(node.children().last());
    List<SparkPlan> workers =
        Stream.concat(
                Stream.of(node),
                Stream.concat(left.stream(), right.stream()).filter(GallopExec.class::isInstance))
            .toList();
    long[] rows = metrics.perTask(node, ROWS);
    Long nanos = metrics.sum(node, "joinTime");
    boolean broadcasts = count(outcome, Placement.BROADCAST) > 0;
    int inPlace = count(outcome, Placement.IN_PLACE);
    return new JoinReport(
        decision.id(),
        disclosure.redact(decision.join()),
        disclosure.redact(decision.condition()),
        node.nodeName(),
        outcome instanceof Decision.Taken,
        disclosure.redact(
            outcome instanceof Decision.Declined declined ? declined.reason() : outcome.toString()),
        Advice.on(outcome).stream().map(advice -> advice.redacted(disclosure::redact)).toList(),
        broadcasts ? 0 : inPlace + count(outcome, Placement.LOCAL),
        broadcasts ? 0 : inPlace,
        side(outcome.sides().get(0), left, status),
        side(outcome.sides().get(1), right, status),
        metrics.sum(node, ROWS),
        nanos == null ? null : TimeUnit.NANOSECONDS.toMillis(nanos),
        node.metrics().contains("peakMemory")
            ? values(workers, "peakMemory").max().orElse(0)
            : null,
        node.metrics().contains("spillSize") ? values(workers, "spillSize").sum() : null,
        rows.length,
        bars(rows),
        charts.computeIfAbsent(
            decision,
            key ->
                ScanCharts.of(left.get(left.size() - 1), right.get(right.size() - 1), disclosure)));
  }

  private SideReport side(Decision.Side side, List<SparkPlan> pipeline, QueryReport.Status status) {
    Decision.Table table = side.table();
    boolean isComplete = status == QueryReport.Status.COMPLETED;
    Long pagesRead = first(pipeline, "pagesRead");
    Long bytesRead = first(pipeline, "bytesRead");
    return new SideReport(
        disclosure.redact(side.name()),
        table == null || table.paths().isEmpty() ? null : disclosure.redact(table.paths().get(0)),
        side.placement(),
        disclosure.redact(side.order()),
        rowsIn(pipeline),
        pagesRead,
        isComplete ? rest(first(pipeline, "pagesTotal"), pagesRead) : null,
        bytesRead,
        isComplete ? rest(first(pipeline, "bytesTotal"), bytesRead) : null);
  }

  /** A node and those below it, down to a leaf or to a node of several inputs. */
  private static List<SparkPlan> pipeline(SparkPlan top) {
    List<SparkPlan> nodes = new ArrayList<>();
    for (SparkPlan node = top; ; ) {
      nodes.add(node);
      if (node instanceof QueryStageExec stage) {
        node = stage.plan();
      } else if (node.children().size() == 1) {
        node = node.children().head();
      } else {
        return nodes;
      }
    }
  }

  /** The count nearest to the join. Many of Spark's nodes keep none. */
  private @Nullable Long rowsIn(List<SparkPlan> pipeline) {
    Long rows = first(pipeline, ROWS);
    SparkPlan last = pipeline.get(pipeline.size() - 1);
    if (rows == null && last instanceof ReusedExchangeExec reused) {
      return rowsIn(pipeline(reused.child()));
    }
    if (rows == null) {
      return Scala.<SparkPlan>list(last.children()).stream()
          .map(child -> rowsIn(pipeline(child)))
          .filter(Objects::nonNull)
          .reduce(Long::sum)
          .orElse(null);
    }
    return rows;
  }

  private @Nullable Long first(List<SparkPlan> nodes, String metric) {
    return nodes.stream()
        .map(node -> metrics.sum(node, metric))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** Another join's figures are its own. */
  @SuppressWarnings("ReferenceEquality")
  private LongStream values(List<SparkPlan> workers, String metric) {
    return workers.stream()
        .filter(node -> node == workers.get(0) || node.children().size() < 2)
        .flatMapToLong(node -> Arrays.stream(metrics.perTask(node, metric)));
  }

  /** A scan in stored order knows no total. What straddles a splitter is read twice. */
  private static @Nullable Long rest(@Nullable Long total, @Nullable Long read) {
    return total == null || total == 0 || read == null ? null : Math.max(0, total - read);
  }

  private static int count(Decision.Outcome outcome, Placement placement) {
    return (int) outcome.sides().stream().filter(side -> side.placement() == placement).count();
  }

  /** Takes the most of each group, so that one slow task in a million still stands out. */
  private static List<Long> bars(long[] rows) {
    long count = Math.min(rows.length, MAX_TASK_BARS);
    return LongStream.range(0, count)
        .mapToObj(bar ->
            Arrays.stream(
                    rows,
                    (int) (bar * rows.length / count),
                    (int) ((bar + 1) * rows.length / count))
                .max()
                .orElseThrow())
        .toList();
  }
}
