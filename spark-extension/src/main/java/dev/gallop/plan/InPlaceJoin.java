package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.decision.Decision;
import dev.gallop.exec.GallopJoinExec;
import dev.gallop.exec.GallopMergeJoinExec;
import dev.gallop.exec.GallopScanExec;
import dev.gallop.exec.Incidental;
import dev.gallop.exec.ScanPlan;
import dev.gallop.exec.Tasking;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * An equi-join of which one or both sides stay in place, with the joins on the same keys below it.
 */
final class InPlaceJoin implements PlannedJoin, InPlaceInput.Assembly {
  private final EquiJoin join;
  private final List<Candidate> sides;
  private final @Nullable Candidate moved;
  private final SharedTasks tasks;
  private final boolean splitsHotKeys;
  private final IdentityHashMap<InPlaceInput.Scan, ScanPlan> plans = new IdentityHashMap<>();
  private final IdentityHashMap<InPlaceInput.Chain, Decision> chainDecisions =
      new IdentityHashMap<>();

  /** The tables of the tasks are the scans that stay, from left to right. */
  InPlaceJoin(
      EquiJoin join,
      Candidate left,
      Candidate right,
      @Nullable Candidate moved,
      SharedTasks tasks,
      boolean splitsHotKeys) {
    this.join = join;
    this.sides = List.of(left, right);
    this.moved = moved;
    this.tasks = tasks;
    this.splitsHotKeys = splitsHotKeys;
    for (Candidate side : sides.stream().filter(each -> !moves(each)).toList()) {
      for (InPlaceInput.Scan scan : side.scans()) {
        plans.put(scan, tasks.plan(plans.size(), scan.order().keys()));
      }
      for (InPlaceInput.Chain chain : inputOf(side).chains()) {
        Join logical = chain.join().join();
        List<Decision.Side> described =
            List.of(inPlace(logical.left(), chain.left()), inPlace(logical.right(), chain.right()));
        chainDecisions.put(
            chain,
            JoinStrategy.decide(
                logical,
                JoinStrategy.typeOfJoin(logical),
                JoinStrategy.sqlOf(logical),
                taken(chain.join(), "with no shuffle and no full sort", described)));
      }
    }
  }

  @Override
  public Decision.Outcome outcome() {
    String how =
        moved == null
            ? "with no shuffle and no full sort"
            : "shuffling and sorting only the " + moved.side() + " side";
    return taken(
        join,
        how,
        sides.stream()
            .map(side ->
                moves(side)
                    ? side.unordered(Decision.Placement.SHUFFLED)
                    : inPlace(side.plan(), inputOf(side)))
            .toList());
  }

  @Override
  public SparkPlan toPhysical(
      LogicalPlan current, List<Attribute> output, Decision decision, GallopSettings settings) {
    List<SparkPlan> children = new ArrayList<>();
    for (Candidate side : sides) {
      children.add(
          moves(side)
              ? tasks.exchange(current.children().apply(children.size()), side.order())
              : inputOf(side).toPhysical(this));
    }
    return exec(join, output, splitsHotKeys ? Tasking.SPLIT : Tasking.KEPT, decision, children);
  }

  @Override
  public <T> List<T> inOrder(List<T> keys) {
    return tasks.inOrder(keys);
  }

  @Override
  public Partitioning partitioning(List<Expression> keys) {
    return tasks.partitioning(keys);
  }

  @Override
  public SparkPlan scan(InPlaceInput.Scan scan) {
    return scan.input().toExec(plans.get(scan));
  }

  @Override
  public SparkPlan join(InPlaceInput.Chain chain, SparkPlan left, SparkPlan right) {

    return exec(
        chain.join(),
        chain.output(),
        Tasking.CHAINED,
        Objects.requireNonNull(chainDecisions.get(chain)),
        List.of(left, right));
  }

  private SparkPlan exec(
      EquiJoin equi,
      List<Attribute> output,
      Tasking tasking,
      Decision decision,
      List<SparkPlan> children) {
    // A join counts as large, so that the seeks of the one above reach its scans.
    List<Long> rows =
        children.stream()
            .map(child ->
                child instanceof GallopScanExec scan
                    ? Objects.requireNonNull(scan.plan()).rows()
                    : child instanceof GallopJoinExec ? Long.MAX_VALUE : 0)
            .toList();
    return exec(
        equi,
        tasks.inOrder(equi.keys()),
        output,
        tasking,
        new GallopMergeJoinExec.Choices(
            decision, GallopMergeJoinExec.Pairing.FIXED, tasks.parts(), rows.get(0) < rows.get(1)),
        children);
  }

  /** Takes the join's keys, most significant first. */
  static SparkPlan exec(
      EquiJoin equi,
      List<EquiJoin.KeyPair> keys,
      List<Attribute> output,
      Tasking tasking,
      GallopMergeJoinExec.Choices choices,
      List<SparkPlan> children) {
    return new GallopMergeJoinExec(
        Scala.seq(output),
        Scala.seq(keys.stream().map(EquiJoin.KeyPair::left).toList()),
        Scala.seq(keys.stream().map(EquiJoin.KeyPair::right).toList()),
        keys.stream().map(EquiJoin.KeyPair::nullSafe).toList(),
        equi.join().joinType(),
        Scala.option(equi.condition()),
        tasking,
        new Incidental<>(choices),
        children.get(0),
        children.get(1));
  }

  private Decision.Taken taken(EquiJoin equi, String how, List<Decision.Side> described) {
    String key = Sides.sql(tasks.inOrder(equi.keys()).get(0).left());
    return new Decision.Taken(
        "GallopMergeJoin",
        "merged in place by " + key + ", " + how + " " + tasks.summary(),
        described);
  }

  private Decision.Side inPlace(LogicalPlan plan, InPlaceInput input) {
    return Sides.of(plan, Decision.Placement.IN_PLACE, tasks.orderOf(input), List.of());
  }

  private static InPlaceInput inputOf(Candidate side) {
    return Objects.requireNonNull(side.input());
  }

  private boolean moves(Candidate side) {
    return moved != null && moved.isLeft() == side.isLeft();
  }
}
