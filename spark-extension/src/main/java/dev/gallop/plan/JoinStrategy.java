package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.datasource.bounds.PlanningFailure;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import dev.gallop.decision.Decisions;
import dev.gallop.decision.ExplainHook;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Seq;

/**
 * Offers each join of one kind to a planner, once: adaptive execution asks again at every stage,
 * and gets the first answer. A join that one strategy declines goes on to the next.
 */
public abstract class JoinStrategy extends SparkStrategy {
  private static final Logger LOG = LoggerFactory.getLogger(JoinStrategy.class);
  private static final AtomicLong LAST_ID = new AtomicLong();

  /** Tags survive rewrites, so an answer is kept only for the very join that it was given for. */
  private record Answer(LogicalPlan join, Decision decision, @Nullable PlannedJoin planned) {}

  private final TreeNodeTag<Answer> answers = new TreeNodeTag<>(getClass().getName());
  protected final SparkSession session;

  protected JoinStrategy(SparkSession session) {
    this.session = session;
  }

  /** Whether a node is a join of this strategy's kind. It is asked of every node, so be quick. */
  protected abstract boolean claims(LogicalPlan node, GallopSettings.Mode mode);

  protected abstract PlannedJoin plan(LogicalPlan join, GallopSettings settings) throws CannotTake;

  /** The join's type, for its decision. */
  protected String typeOf(LogicalPlan join) {
    return join instanceof Join plain ? typeOfJoin(plain) : join.nodeName();
  }

  static String typeOfJoin(Join join) {
    return join.joinType().toString().replaceFirst("\\(.*", "");
  }

  /** The join's condition as SQL, for its decision. */
  protected String conditionOf(LogicalPlan join) {
    return sqlOf(join);
  }

  static String sqlOf(LogicalPlan join) {
    return Scala.<Expression>list(join.expressions()).stream()
        .map(Sides::sql)
        .collect(Collectors.joining(", "));
  }

  /** Whether an earlier answer still holds, now that some of the join's input may have run. */
  protected boolean stillHolds(PlannedJoin planned, LogicalPlan join) {
    return true;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    LogicalPlan join = plan instanceof Project project ? project.child() : plan;
    SQLConf conf = session.sessionState().conf();
    if (join.children().size() != 2
        || join.isStreaming()
        || !claims(join, GallopSettings.mode(conf))) {
      return Scala.seq(List.of());
    }
    ExplainHook.install(conf);
    GallopSettings settings = GallopSettings.of(conf);
    Answer answer = answer(join, settings);
    Decisions.attach(join, answer.decision);
    if (answer.planned == null) {
      return Scala.seq(List.of());
    }
    Decisions.attach(plan, answer.decision);
    if (plan instanceof Project project
        && !Scala.<NamedExpression>list(project.projectList()).stream()
            .allMatch(Attribute.class::isInstance)) {
      List<Attribute> used = Scala.list(join.output());
      used.removeIf(column -> !project.references().contains(column));
      SparkPlan child = answer.planned.toPhysical(join, used, answer.decision, settings);
      return Scala.seq(List.of(new ProjectExec(project.projectList(), child)));
    }
    return Scala.seq(
        List.of(
            answer.planned.toPhysical(join, Scala.list(plan.output()), answer.decision, settings)));
  }

  private Answer answer(LogicalPlan join, GallopSettings settings) {
    Answer earlier = Scala.orNull(join.getTagValue(answers));
    LogicalPlan original = Sides.withoutStages(join);
    if (earlier != null
        && earlier.join.equals(original)
        && (earlier.planned == null || stillHolds(earlier.planned, join))) {
      return earlier;
    }
    PlannedJoin planned = null;
    Decision.Outcome outcome;
    try {
      if (join.children()
          .exists(side ->
              side instanceof LogicalQueryStage stage
                  && stage.physicalPlan() instanceof BroadcastQueryStageExec)) {
        throw new CannotTake("Spark has broadcast a side already");
      }
      planned = plan(join, settings);
      outcome = planned.outcome();
    } catch (CannotTake e) {
      outcome = e.outcomeFor(join);
    } catch (RuntimeException e) {
      // Spark decides whether an unreadable file, or a key that throws, is an error.
      LOG.debug("Gallop could not plan a join", e);
      outcome =
          new CannotTake("its keys could not be read (" + PlanningFailure.describe(e) + ")")
              .outcomeFor(join);
    }
    Answer answer =
        new Answer(original, decide(join, typeOf(join), conditionOf(join), outcome), planned);
    join.setTagValue(answers, answer);
    return answer;
  }

  /** Makes and logs a join's record, under the id that it had before, if any. */
  static Decision decide(
      LogicalPlan join, String type, String condition, Decision.Outcome outcome) {
    Decision other = Decisions.of(join);

    String columns =
        Scala.<Attribute>list(join.references().toSeq()).stream()
            .map(Attribute::name)
            .distinct()
            .collect(Collectors.joining(", "));
    Decision decision =
        new Decision(
            other == null ? LAST_ID.incrementAndGet() : other.id(),
            columns.isEmpty() ? type : type + " on " + columns,
            condition,
            outcome);
    if (LOG.isInfoEnabled()) {
      LOG.info(decision.redacted(join.conf()));
    }
    return decision;
  }
}
