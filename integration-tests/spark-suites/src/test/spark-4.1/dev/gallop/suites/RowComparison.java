package dev.gallop.suites;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decisions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.QueryTest;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ObjectProducer;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;
import scala.util.Try;

/**
 * An extension for a test that insists on Spark's plans, and so runs in {@code off} mode. Whenever
 * the test plans a query, this first runs the query in both modes and compares the rows, under the
 * tables and settings of that moment.
 */
public final class RowComparison extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  /** How many queries were compared, and how they differed. */
  record Findings(int queries, List<String> differences) {}

  private static final AtomicBoolean COMPARING = new AtomicBoolean();
  private static final List<String> DIFFERENCES = new ArrayList<>();
  private static int queries;

  /** What was found since the last call. */
  static Findings poll() {
    Findings findings = new Findings(queries, List.copyOf(DIFFERENCES));
    queries = 0;
    DIFFERENCES.clear();
    return findings;
  }

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPlanNormalizationRule(session ->
        new Rule<LogicalPlan>() {
          @Override
          public LogicalPlan apply(LogicalPlan query) {
            if (hasFixedRows(query) && COMPARING.compareAndSet(false, true)) {
              try {
                compare((SparkSession) session, query);
              } finally {
                session.conf().set(SuiteRun.MODE, "off");
                COMPARING.set(false);
              }
            }
            return query;
          }
        });
    return BoxedUnit.UNIT;
  }

  private static boolean hasFixedRows(LogicalPlan query) {
    return query.deterministic() && !(query instanceof Command || query instanceof ObjectProducer);
  }

  private static void compare(SparkSession session, LogicalPlan query) {
    session.conf().set(SuiteRun.MODE, "force");
    Dataset<Row> forced = Dataset.ofRows(session, query);
    Try<List<Row>> actual = Try.apply(() -> usesGallop(forced) ? forced.collectAsList() : null);
    if (actual.isSuccess() && actual.get() == null) {
      return;
    }
    session.conf().set(SuiteRun.MODE, "off");
    Try<List<Row>> expected = Try.apply(() -> Dataset.ofRows(session, query).collectAsList());
    if (expected.isFailure()) {
      return;
    }
    queries++;
    String difference =
        actual.isFailure()
            ? ExceptionUtils.getStackTrace(actual.failed().get())
            : Scala.orNull(
                QueryTest.sameRows(Scala.seq(expected.get()), Scala.seq(actual.get()), false));
    if (difference != null) {
      DIFFERENCES.add(query + difference);
    }
  }

  private static boolean usesGallop(Dataset<Row> query) {
    return Decisions.nodes(query.queryExecution().executedPlan()).stream()
        .anyMatch(node -> node.nodeName().startsWith("Gallop"));
  }
}
