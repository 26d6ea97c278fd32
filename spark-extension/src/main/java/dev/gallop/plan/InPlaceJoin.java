package dev.gallop.plan;

import dev.gallop.GallopSettings;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.decision.Decision;
import dev.gallop.exec.GallopMergeJoinExec;
import dev.gallop.exec.GallopScanExec;
import dev.gallop.exec.Incidental;
import dev.gallop.exec.ScanPlan;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;

/** A planned join, from which physical nodes can be made as often as Spark asks. */
record InPlaceJoin(
    EquiJoin join,
    ScanInput left,
    ScanInput right,
    ScanPlan leftPlan,
    ScanPlan rightPlan,
    int tasks,
    Decision.Taken outcome)
    implements PlannedJoin {

  @Override
  public SparkPlan toPhysical(
      LogicalPlan current, List<Attribute> output, Decision decision, GallopSettings settings) {
    boolean columnar =
        output.stream().noneMatch(column -> ValueType.of(column.dataType()) == ValueType.OPAQUE);
    List<EquiJoin.KeyPair> keys = join.keys();
    return new GallopMergeJoinExec(
        Scala.seq(output),
        Scala.seq(keys.stream().map(EquiJoin.KeyPair::left).toList()),
        Scala.seq(keys.stream().map(EquiJoin.KeyPair::right).toList()),
        keys.stream().map(EquiJoin.KeyPair::nullSafe).toList(),
        join.join().joinType(),
        Scala.option(join.condition()),
        new Incidental<>(new GallopMergeJoinExec.Choices(decision, tasks, settings)),
        scan(left, leftPlan, columnar),
        scan(right, rightPlan, columnar));
  }

  private static SparkPlan scan(ScanInput input, ScanPlan plan, boolean columnar) {
    return new GallopScanExec(
        input.relation().table(),
        input.columns(),
        Scala.seq(input.attributes()),
        Scala.seq(input.projections()),
        Scala.seq(input.dataFilters()),
        Scala.seq(input.partitionFilters()),
        columnar,
        new Incidental<>(plan));
  }
}
