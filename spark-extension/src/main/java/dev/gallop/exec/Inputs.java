package dev.gallop.exec;

import dev.gallop.GallopSettings;
import dev.gallop.core.cursor.Cursor;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.sort.KeyedCursor;
import dev.gallop.core.vector.RowSource;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkBatchSource;
import dev.gallop.datasource.sql.SparkRowSource;
import dev.gallop.datasource.sql.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;

/** Runs any plan as the input of one of Gallop's operators. */
public final class Inputs {
  private Inputs() {}

  public static List<DataType> types(SparkPlan plan) {
    return Expressions.types(Scala.<Attribute>list(plan.output()));
  }

  /** A plan's rows, by the shortest way that it offers. */
  public static Tasks<TaskRows> rows(SparkPlan plan) {
    if (plan instanceof GallopRowsExec own) {
      return own.executeRows();
    }
    ShuffleRead shuffled = ShuffleRead.of(plan);
    if (shuffled != null) {
      return shuffled.rows();
    }
    List<DataType> types = types(plan);
    if (plan.supportsColumnar()) {
      return Tasks.over(
          plan.executeColumnar(), (batches, task) -> () -> new SparkBatchSource(batches, types));
    }
    int batchSize = GallopSettings.of(plan.conf()).batchSize();
    return Tasks.over(
        plan.execute(), (rows, task) -> () -> new SparkRowSource(rows, types, batchSize));
  }

  /** A scan or a sort in this order, or any plan that reports it. That report is checked. */
  public static Tasks<OrderedRows> ordered(SparkPlan plan, InputOrder order) {
    if (plan instanceof OrderedExec own && own.isOrdered()) {
      return own.executeOrdered();
    }
    InputOrder bound = order.boundTo(plan);
    List<DataType> types = types(plan);
    // Only joins that were planned together have keys of one form.
    boolean seeks = plan instanceof GallopMergeJoinExec join && join.isChained();
    return rows(plan).map((rows, task) -> new Reported(rows, bound, types, seeks));
  }

  private record Reported(TaskRows rows, InputOrder order, List<DataType> types, boolean seeks)
      implements OrderedRows {
    @Override
    public List<KeyPart> ranges() {
      List<KeyPart> parts = new ArrayList<>();
      for (Expression key : order.keys()) {
        KeyPart any = ValueType.of(key.dataType()).keyKind().anyValue();
        parts.add(order.keepsNulls().get(parts.size()) ? any : any.withoutNulls());
      }
      return parts;
    }

    @Override
    public Cursor open(List<KeyPart> parts) {
      RowSource source = rows.open();
      KeyedRows keyed = new KeyedRows(source, order, types);
      return new KeyedCursor(keyed, keyed.sortKey(), parts, seeks ? source::seek : target -> {});
    }
  }
}
