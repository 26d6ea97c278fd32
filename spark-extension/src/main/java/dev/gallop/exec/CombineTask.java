package dev.gallop.exec;

import dev.gallop.core.combine.Combiner;
import dev.gallop.core.combine.Measure;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.sql.Evaluator;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.FlatColumnVector;
import dev.gallop.datasource.sql.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Turns each of a join's batches into keys and partial results. */
final class CombineTask {
  private final List<Evaluator> evaluators;
  private final Vector[] evaluated;
  private final int keyCount;
  private final Combiner combiner;
  private final Vector[] outputKeys;
  private final LongVector[] results;
  private final FlatColumnVector[] columns;
  private final ColumnarBatch output;

  /** Takes the keys followed by one input for each measure, all bound to the join's columns. */
  CombineTask(
      List<Expression> expressions,
      List<Measure> measures,
      List<DataType> inputTypes,
      List<DataType> outputTypes) {
    List<Layout> layouts = ValueType.layouts(Expressions.types(expressions));
    this.evaluators = expressions.stream().map(each -> Evaluator.of(each, inputTypes)).toList();
    this.evaluated = Layout.newVectors(layouts);
    this.keyCount = expressions.size() - measures.size();
    this.combiner = new Combiner(measures);
    this.outputKeys = Layout.newVectors(layouts.subList(0, keyCount));
    this.results = measures.stream().map(measure -> new LongVector()).toArray(LongVector[]::new);
    this.columns = outputTypes.stream().map(FlatColumnVector::new).toArray(FlatColumnVector[]::new);
    this.output = new ColumnarBatch(columns);
  }

  /** The result is valid until the next call. */
  ColumnarBatch combine(ColumnarBatch batch) {
    Columns input =
        Columns.of(
            IntStream.range(0, batch.numCols())
                .mapToObj(column -> ((FlatColumnVector) batch.column(column)).shown())
                .toArray(Vector[]::new));
    for (int i = 0; i < evaluated.length; i++) {
      evaluated[i].clear();
      evaluators.get(i).evaluate(input, Selection.range(0, batch.numRows()), evaluated[i]);
    }
    Selection rows =
        combiner.combine(
            Arrays.copyOf(evaluated, keyCount),
            Arrays.copyOfRange(evaluated, keyCount, evaluated.length),
            results);
    for (int key = 0; key < keyCount; key++) {
      outputKeys[key].clear();
      outputKeys[key].append(evaluated[key], rows);
      columns[key].show(outputKeys[key]);
    }
    for (int i = 0; i < results.length; i++) {
      columns[keyCount + i].show(results[i]);
    }
    output.setNumRows(rows.count());
    return output;
  }
}
