package dev.gallop.exec;

import dev.gallop.core.shuffle.Router;
import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.core.vector.Vector;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.ValueType;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/**
 * Sends each row where Spark's {@code HashPartitioning} does, so that it pairs with Spark's
 * buckets.
 */
final class HashRouter implements Router {
  private static final int SEED = 42;

  private final int partitions;
  private final KeyColumns inputs;
  private final boolean hashes;
  private final IntVector entryHashes = new IntVector();
  private final IntVector rowHashes = new IntVector();

  /** Takes keys that are bound to columns of the given types. */
  HashRouter(List<Expression> keys, int partitions, List<DataType> types) {
    this.partitions = partitions;
    this.hashes = keys.stream().map(Expression::dataType).allMatch(HashRouter::isHashedAsStored);
    this.inputs =
        new KeyColumns(
            hashes
                ? keys
                : List.of(
                    new HashPartitioning(Scala.seq(keys), partitions).partitionIdExpression()),
            types);
  }

  private static boolean isHashedAsStored(DataType type) {
    return switch (ValueType.of(type)) {
      case BOOLEAN, BYTE, SHORT, INT, LONG, SHORT_DECIMAL, BINARY -> true;
      case STRING -> type.equals(DataTypes.StringType);
      case FLOAT, DOUBLE, LONG_DECIMAL, OPAQUE -> false;
    };
  }

  @Override
  public void route(Rows input, IntVector rows, IntVector tasks) {
    int count = input.size();
    Vector[] values = inputs.of(input);
    Router.eachOnce(input, rows);
    if (!hashes) {
      tasks.append(values[0], Selection.range(0, count));
      return;
    }
    int[] hash = rowHashes.resize(count);
    Arrays.fill(hash, 0, count, SEED);
    for (int key = 0; key < values.length; key++) {
      Vector column = values[key];

      if (key == 0
          && !column.mayHaveNulls()
          && column.dictionary() instanceof BytesVector entries
          && entries.size() < count) {
        hashEntries(entries, column.ids(), hash, count);
      } else {
        mix(column, hash);
      }
    }
    int start = tasks.size();
    int[] out = tasks.extend(count);
    if (Integer.bitCount(partitions) == 1) {
      for (int row = 0; row < count; row++) {
        out[start + row] = hash[row] & (partitions - 1);
      }
      return;
    }
    for (int row = 0; row < count; row++) {
      int remainder = hash[row] % partitions;
      out[start + row] = remainder + (partitions & (remainder >> 31));
    }
  }

  private void hashEntries(BytesVector entries, int[] ids, int[] hash, int count) {
    int[] known = entryHashes.resize(entries.size());
    Arrays.fill(known, 0, entries.size(), SEED);
    mix(entries, known);
    for (int row = 0; row < count; row++) {
      hash[row] = known[ids[row]];
    }
  }

  /** A null leaves the hash as it is. */
  private static void mix(Vector column, int[] hash) {
    boolean[] nulls = column.nulls();
    int count = column.size();
    if (column instanceof IntVector ints) {
      int[] values = ints.values();
      for (int row = 0; row < count; row++) {
        hash[row] =
            nulls != null && nulls[row]
                ? hash[row]
                : Murmur3_x86_32.hashInt(values[row], hash[row]);
      }
    } else if (column instanceof LongVector longs) {
      long[] values = longs.values();
      for (int row = 0; row < count; row++) {
        hash[row] =
            nulls != null && nulls[row]
                ? hash[row]
                : Murmur3_x86_32.hashLong(values[row], hash[row]);
      }
    } else {
      BytesVector strings = (BytesVector) column;
      for (int row = 0; row < count; row++) {
        if (nulls == null || !nulls[row]) {
          hash[row] =
              Murmur3_x86_32.hashUnsafeBytes(
                  strings.data(),
                  (long) Platform.BYTE_ARRAY_OFFSET + strings.start(row),
                  strings.length(row),
                  hash[row]);
        }
      }
    }
  }
}
