package dev.gallop.range;

import dev.gallop.core.range.Operands;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.sql.Evaluator;
import dev.gallop.datasource.sql.ValueType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Computes operands. Spark would compute a term only for pairs that pass the conjuncts before it,
 * so a term that throws is no error here: its row becomes unknown, and Spark's predicate decides.
 */
final class OperandReader implements Operands.Reader {
  /** An expression's values for the current rows. A plain column needs no evaluator. */
  private record Computed(Expression expression, @Nullable Evaluator evaluator, Vector values) {}

  private final OperandPlan plan;
  private final Vector[] inputs;
  private final int[] inputsRead;
  private final List<Computed> computed = new ArrayList<>();
  private final List<Computed> keys;
  private final @Nullable Computed guard;
  private final int firstGuarded;
  private final Vector[] keyValues;
  private final Vector[] termValues;
  private final List<Vector> rangeValues;

  private final BitSet excluded = new BitSet();
  private final BitSet unknown = new BitSet();
  private final IntVector passing = new IntVector();
  private final LongVector ordinals = new LongVector();

  OperandReader(OperandPlan plan) {
    this.plan = plan;
    this.inputs = Layout.newVectors(ValueType.layouts(plan.types()));
    this.inputsRead = plan.columnsRead();
    this.keys = plan.keys().stream().map(this::compile).toList();
    this.guard = plan.guard() == null ? null : compile(plan.guard());
    this.firstGuarded = computed.size();
    this.keyValues = keys.stream().map(Computed::values).toArray(Vector[]::new);
    this.termValues =
        plan.terms().stream().map(term -> compile(term).values).toArray(Vector[]::new);
    this.rangeValues = plan.safeRanges().stream().map(safe -> compile(safe.term()).values).toList();
  }

  @Override
  public Operands read(Columns columns, int from, int to) {
    int size = to - from;
    excluded.clear();
    unknown.clear();
    // A file that cannot be read must fail here, where nothing is caught.
    for (int column : inputsRead) {
      inputs[column].clear();
      if (size > 0) {
        columns.gather(column, Selection.range(from, size), inputs[column]);
      }
    }
    Selection rows = Selection.range(0, size);
    for (int key = 0; key < keys.size(); key++) {
      evaluate(keys.get(key), rows);
      boolean[] nulls = keyValues[key].nulls();
      for (int row = 0; nulls != null && row < size; row++) {
        if (nulls[row]) {
          excluded.set(row);
        }
      }
    }
    if (guard != null) {
      applyGuard(guard, size);
    }
    if (!excluded.isEmpty()) {
      rows = rows.filter(row -> !excluded.get(row), passing);
    }
    for (Computed term : computed.subList(firstGuarded, computed.size())) {
      attempt(term, rows, size);
    }
    for (int range = 0; range < rangeValues.size(); range++) {
      check(plan.safeRanges().get(range), rangeValues.get(range));
    }
    unknown.andNot(excluded);
    return new Operands(size, keyValues, termValues, excluded, unknown);
  }

  private Computed compile(Expression expression) {
    for (Computed known : computed) {
      if (known.expression.equals(expression)) {
        return known;
      }
    }
    Computed result =
        expression instanceof BoundReference column
            ? new Computed(expression, null, inputs[column.ordinal()])
            : new Computed(
                expression,
                Evaluator.of(expression, plan.types()),
                ValueType.of(expression.dataType()).layout().newVector());
    computed.add(result);
    return result;
  }

  private void applyGuard(Computed condition, int size) {
    attempt(condition, Selection.range(0, size), size);
    IntVector verdicts = (IntVector) condition.values;
    for (int row = 0; row < size; row++) {
      if ((verdicts.isNull(row) || verdicts.get(row) == 0) && !unknown.get(row)) {
        excluded.set(row);
      }
    }
  }

  private void evaluate(Computed target, Selection rows) {
    if (target.evaluator != null) {
      target.values.clear();
      target.evaluator.evaluate(Columns.of(inputs), rows, target.values);
    }
  }

  /** Computes some rows. The others, and those that throw, are null. */
  private void attempt(Computed target, Selection rows, int size) {
    Evaluator evaluator = target.evaluator;
    if (evaluator == null) {
      return;
    }
    try {
      evaluate(target, rows);
    } catch (Exception someRowThrows) {
      target.values.clear();
      for (int i = 0; i < rows.count(); i++) {
        try {
          evaluator.evaluate(Columns.of(inputs), rows.slice(i, 1), target.values);
        } catch (Exception thisRowThrows) {
          target.values.appendNulls(1);
          unknown.set(rows.get(i));
        }
      }
    }
    if (rows.count() < size) {
      boolean[] gaps = new boolean[size];
      excluded.stream().forEach(row -> gaps[row] = true);
      target.values.spread(0, gaps, size);
    }
  }

  private void check(SafeRange range, Vector vector) {
    long[] values = ValueType.of(range.term().dataType()).keyKind().ordinalsOf(vector, ordinals);
    long min = range.min();
    long max = range.max();
    for (int row = 0; row < vector.size(); row++) {
      if ((values[row] < min || values[row] > max) && !vector.isNull(row)) {
        unknown.set(row);
      }
    }
  }
}
