package dev.gallop.datasource.sql;

import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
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
  private static final byte UNKNOWN = 0;
  private static final byte FAILS = 1;
  private static final byte PASSES = 2;

  private final BasePredicate predicate;
  private final int[] columnsRead;
  private final VectorRow row;
  private @Nullable Vector judged;
  private byte[] verdicts = new byte[0];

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
      verdicts = new byte[dictionary.size()];
    }
    row.show(columnsRead[0], dictionary);
    byte[] known = verdicts;
    int count = rows.count();
    int[] kept = buffer.resize(count);
    int keptCount = 0;
    for (int i = 0; i < count; i++) {
      int index = rows.get(i);
      int id = ids[index];
      if (known[id] == UNKNOWN) {
        known[id] = predicate.eval(row.moveTo(id)) ? PASSES : FAILS;
      }
      kept[keptCount] = index;
      keptCount += known[id] - FAILS;
    }
    return Selection.of(kept, 0, keptCount);
  }
}
