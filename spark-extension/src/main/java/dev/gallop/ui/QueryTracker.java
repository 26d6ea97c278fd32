package dev.gallop.ui;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decisions;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.apache.spark.status.ElementTrackingStore;
import org.jspecify.annotations.Nullable;

/** Follows an application's queries from Spark's listener bus, so that no query waits for it. */
final class QueryTracker extends SparkListener {
  /** A full bus drops events, so some queries are never seen to end. */
  private static final int MAX_RUNNING = 1000;

  private final SparkContext context;
  private final QueryStore finished;
  private final NavigableMap<Long, RunningQuery> running = new ConcurrentSkipListMap<>();
  private final Map<SparkSession, NavigableSet<Long>> executionsOfSession = new WeakHashMap<>();

  private QueryTracker(SparkContext context) {
    this.context = context;
    this.finished =
        new QueryStore((ElementTrackingStore) context.statusStore().store(), context.conf());
  }

  /**
   * An event that a listener posts is lost if the application is stopping, as it often is after its
   * last query. So the tracker shares the event logger's thread, and hands it events directly.
   */
  static QueryTracker start(SparkContext context) {
    QueryTracker tracker = new QueryTracker(context);
    if (context.eventLogger().isDefined()) {
      context.listenerBus().addToEventLogQueue(tracker);
    } else {
      context.listenerBus().addToStatusQueue(tracker);
    }
    return tracker;
  }

  static @Nullable QueryTracker of(SparkContext context) {
    return Scala.orNull(
        context
            .listenerBus()
            .findListenersByClass(Scala.classTag(QueryTracker.class))
            .headOption());
  }

  /** Running and finished queries, oldest first. */
  List<QueryReport> queries() {
    Map<Long, QueryReport> reports = new TreeMap<>();
    running.forEach((id, query) -> reports.put(id, query.soFar()));
    finished.all().forEach(report -> reports.put(report.executionId(), report));
    return reports.values().stream().filter(report -> !report.joins().isEmpty()).toList();
  }

  List<QueryReport> queriesOf(SparkSession session) {
    return queries().stream().filter(report -> ranIn(session, report.executionId())).toList();
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionStart start) {
      Failsafe.run("follow a query", () -> onStart(start));
    } else if (event instanceof SparkListenerSQLExecutionEnd end) {
      Failsafe.run("report on a query", () -> onEnd(end));
    } else if (event instanceof SparkListenerDriverAccumUpdates updates) {
      RunningQuery query = running.get(updates.executionId());
      if (query != null) {
        Failsafe.run("read metrics", () -> query.metrics().add(updates));
      }
    }
  }

  @Override
  public void onJobStart(SparkListenerJobStart job) {
    Failsafe.run(
        "follow a job",
        () -> {
          String id =
              job.properties() == null
                  ? null
                  : job.properties().getProperty(SQLExecution.EXECUTION_ID_KEY());
          RunningQuery query = id == null ? null : running.get(Long.parseLong(id));
          if (query != null) {
            query.metrics().watch(job);
          }
        });
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd task) {
    Failsafe.run(
        "read metrics", () -> running.values().forEach(query -> query.metrics().add(task)));
  }

  private void onStart(SparkListenerSQLExecutionStart start) {
    if (!hasJoin(start.sparkPlanInfo())) {
      return;
    }
    RunningQuery query = new RunningQuery(start);
    running.put(start.executionId(), query);
    if (running.size() > MAX_RUNNING) {
      running.pollFirstEntry();
    }
    // A short query may be over already. Its last event has the plan too.
    QueryExecution execution = SQLExecution.getQueryExecution(start.executionId());
    if (execution != null) {
      remember(execution.sparkSession(), start.executionId());
      log(query, query.soFar());
    }
  }

  private void onEnd(SparkListenerSQLExecutionEnd end) {
    RunningQuery query = running.get(end.executionId());
    if (query == null) {
      return;
    }
    try {
      QueryReport report = query.end(end);
      remember(end.qe().sparkSession(), end.executionId());
      finished.put(report);
      log(query, report);
    } finally {
      running.remove(end.executionId());
    }
  }

  private void log(RunningQuery query, QueryReport report) {
    if (query.hasHadJoins() && context.eventLogger().isDefined()) {
      context.eventLogger().get().onOtherEvent(QueryEvent.of(report));
    }
  }

  private synchronized void remember(SparkSession session, long executionId) {
    NavigableSet<Long> ids = executionsOfSession.computeIfAbsent(session, key -> new TreeSet<>());
    ids.add(executionId);
    if (ids.size() > (long) finished.retained() + MAX_RUNNING) {
      ids.pollFirst();
    }
  }

  private synchronized boolean ranIn(SparkSession session, long executionId) {
    NavigableSet<Long> ids = executionsOfSession.get(session);
    return ids != null && ids.contains(executionId);
  }

  /** Also false if planning failed, and asking for that plan would try again. */
  private static boolean hasJoin(SparkPlanInfo plan) {
    return Decisions.namesJoin(plan.nodeName())
        || Scala.<SparkPlanInfo>list(plan.children()).stream().anyMatch(QueryTracker::hasJoin);
  }
}
