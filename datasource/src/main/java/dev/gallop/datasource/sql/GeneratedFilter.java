package dev.gallop.datasource.sql;

import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Any condition, through Spark's generated code. On one column with a dictionary it runs once for
 * each entry, and only for entries that a row reaches, since the others might make it throw.
 */
final class GeneratedFilter implements RowFilter {
  private static final byte UNKNOWN = -1;

  private final BasePredicate predicate;
  private final int[] columnsRead;
  private final VectorRow row;
  private @Nullable Vector judged;
  private byte[] verdicts = new byte[0];
  private int unjudged;

  GeneratedFilter(Expression condition, List<DataType> types) {
    this.predicate = Expressions.compile(condition);
    this.columnsRead = Expressions.columnsOf(condition);
    this.row = new VectorRow(types);
  }

  @Override
  public Selection apply(IntFunction<Vector> columns, Selection rows, IntVector buffer) {
    if (columnsRead.length == 1) {
      Vector vector = columns.apply(columnsRead[0]);
      Vector dictionary = vector.dictionary();
      if (dictionary != null && !vector.mayHaveNulls()) {
        return applyToIds(dictionary, vector.ids(), rows, buffer);
      }
    }
    for (int column : columnsRead) {
      row.show(column, columns.apply(column));
    }
    return rows.filter(index -> predicate.eval(row.moveTo(index)), buffer);
  }

  private Selection applyToIds(Vector dictionary, int[] ids, Selection rows, IntVector buffer) {
    if (dictionary != judged) {
      judged = dictionary;
      unjudged = dictionary.size();
      verdicts = new byte[unjudged];
      Arrays.fill(verdicts, UNKNOWN);
    }
    row.show(columnsRead[0], dictionary);
    for (int i = 0; i < rows.count() && unjudged > 0; i++) {
      int id = ids[rows.get(i)];
      if (verdicts[id] == UNKNOWN) {
        verdicts[id] = (byte) (predicate.eval(row.moveTo(id)) ? 1 : 0);
        unjudged--;
      }
    }
    return rows.filter(ids, verdicts, buffer);
  }
}
