package dev.gallop.plan;

import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkVersion;
import dev.gallop.datasource.sql.ValueType;
import dev.gallop.exec.InputOrder;
import dev.gallop.exec.JoinTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A join's equality keys as the user wrote them, and the rest of its condition. */
record EquiJoin(Join join, List<KeyPair> keys, @Nullable Expression condition) {
  /** Two expressions that must be equal. If {@code nullSafe}, two nulls are. */
  record KeyPair(Expression left, Expression right, boolean nullSafe) {}

  static EquiJoin of(Join join) throws CannotTake {
    if (JoinTypes.kindOf(join.joinType()) == null) {
      throw new CannotTake("Gallop does not run joins of type " + join.joinType().sql());
    }
    var parts = Scala.orNull(ExtractEquiJoinKeys.unapply(join));
    if (parts == null) {
      throw new CannotTake("its condition has no equality between the two sides");
    }
    List<Expression> left = Scala.list(parts._2());
    List<Expression> right = Scala.list(parts._3());
    List<KeyPair> keys = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      keys.add(
          new KeyPair(
              withoutNormalization(left.get(i)), withoutNormalization(right.get(i)), false));
    }
    restoreNullSafeKeys(keys);
    keys.replaceAll(key ->
        new KeyPair(
            SparkVersion.withoutCollation(key.left()),
            SparkVersion.withoutCollation(key.right()),
            key.nullSafe()));
    for (KeyPair key : keys) {
      checkType(key.left().dataType());
      if (!DataType.equalsStructurally(key.left().dataType(), key.right().dataType(), true)) {
        throw new CannotTake("the two sides of a key have different types");
      }
    }
    return new EquiJoin(join, keys, Scala.orNull(parts._4()));
  }

  /** Gallop's key encoding does the same to NaN and to zero. */
  private static Expression withoutNormalization(Expression key) {
    return key instanceof KnownFloatingPointNormalized known
            && known.child() instanceof NormalizeNaNAndZero normalized
        ? normalized.child()
        : key;
  }

  /**
   * Spark makes two keys of {@code a <=> b}: the values with a default, and whether they are null.
   */
  private static void restoreNullSafeKeys(List<KeyPair> keys) {
    for (int i = 0; i + 1 < keys.size(); i++) {
      KeyPair values = keys.get(i);
      if (keys.get(i + 1).left() instanceof IsNull left
          && keys.get(i + 1).right() instanceof IsNull right) {
        Literal leftDefault = defaultFor(left.child(), values.left());
        if (leftDefault != null && leftDefault.equals(defaultFor(right.child(), values.right()))) {
          keys.set(i, new KeyPair(left.child(), right.child(), true));
          keys.remove(i + 1);
        }
      }
    }
  }

  /** The constant in {@code coalesce(value, constant)}, if the key has that form. */
  private static @Nullable Literal defaultFor(Expression value, Expression key) {
    if (!(key instanceof Coalesce coalesce) || coalesce.children().size() != 2) {
      return null;
    }
    return coalesce.children().head().semanticEquals(value)
            && coalesce.children().last() instanceof Literal constant
            && constant.value() != null
        ? constant
        : null;
  }

  private static void checkType(DataType type) throws CannotTake {
    if (ValueType.of(type) == ValueType.OPAQUE) {
      throw new CannotTake("Gallop cannot order a key of type " + type.sql());
    }
  }

  /** What the join wants of a side, with the keys in their present order. The left side is 0. */
  InputOrder orderOf(int side) {
    return InputOrder.ofJoin(
        keys.stream().map(side == 0 ? KeyPair::left : KeyPair::right).toList(),
        keys.stream().map(KeyPair::nullSafe).toList(),
        join.joinType(),
        side);
  }

  /**
   * The same join with its keys in the order of some others. Those must all be of one side whose
   * order the output keeps, because Spark knows no partitioning by keys of both.
   */
  EquiJoin inOrderOf(List<Expression> wanted) throws CannotTake {
    for (int side = 0; side < 2; side++) {
      List<Expression> own = orderOf(side).keys();
      List<KeyPair> ordered =
          wanted.stream()
              .flatMap(key ->
                  IntStream.range(0, own.size())
                      .filter(i -> own.get(i).semanticEquals(key))
                      .limit(1)
                      .mapToObj(keys::get))
              .filter(pair -> !pair.nullSafe)
              .distinct()
              .toList();
      if (JoinTypes.canSplit(join.joinType(), side)
          && ordered.size() == wanted.size()
          && ordered.size() == keys.size()) {
        return new EquiJoin(join, ordered, condition);
      }
    }
    throw new CannotTake("it has other keys");
  }
}
