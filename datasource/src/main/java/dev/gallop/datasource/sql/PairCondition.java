package dev.gallop.datasource.sql;

import dev.gallop.core.join.JoinCondition;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Selection;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.DataType;

/** A join's extra condition, through Spark's generated code. */
public final class PairCondition implements JoinCondition {
  private final BasePredicate predicate;
  private final VectorRow left;
  private final VectorRow right;
  private final JoinedRow pair;
  private final int[] leftColumns;
  private final int[] rightColumns;

  /** Takes a condition that is bound to the left columns followed by the right ones. */
  public PairCondition(Expression condition, List<DataType> leftTypes, List<DataType> rightTypes) {
    this.predicate = Expressions.compile(condition);
    this.left = new VectorRow(leftTypes);
    this.right = new VectorRow(rightTypes);
    this.pair = new JoinedRow(left, right);
    int[] columns = Expressions.columnsOf(condition);
    int split = leftTypes.size();
    this.leftColumns = Arrays.stream(columns).filter(column -> column < split).toArray();
    this.rightColumns =
        Arrays.stream(columns).filter(column -> column >= split).map(c -> c - split).toArray();
  }

  @Override
  public void bind(Columns leftSide, Selection leftRows, Columns rightSide, Selection rightRows) {
    left.gather(leftSide, leftColumns, leftRows);
    right.gather(rightSide, rightColumns, rightRows);
  }

  @Override
  public boolean test(int leftPosition, int rightPosition) {
    left.moveTo(leftPosition);
    right.moveTo(rightPosition);
    return predicate.eval(pair);
  }
}
