package dev.gallop.datasource.file;

import dev.gallop.core.key.KeyPart;
import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.datasource.page.Conversion;
import dev.gallop.datasource.sql.LongDecimals;
import dev.gallop.datasource.sql.ValueType;
import java.nio.ByteBuffer;
import java.util.function.LongUnaryOperator;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import scala.Function1;

/** The conversions from stored values to Spark's. */
final class Conversions {
  static final Conversion INT_TO_LONG =
      (stored, out) -> KeyPart.Kind.INT.ordinals(stored, (LongVector) out);

  static final Conversion UNSIGNED_INT_TO_LONG =
      (stored, out) -> {
        int start = out.size();
        INT_TO_LONG.convert(stored, out);
        replace((LongVector) out, start, value -> value & 0xFFFF_FFFFL);
      };

  static final Conversion UNSIGNED_LONG_TO_DECIMAL =
      (stored, out) -> {
        ByteBuffer bytes = ByteBuffer.allocate(1 + Long.BYTES);
        for (int row = 0; row < stored.size(); row++) {
          bytes.putLong(1, ((LongVector) stored).get(row));
          LongDecimals.add(bytes.array(), 0, bytes.capacity(), (BytesVector) out);
        }
      };

  private Conversions() {}

  /** From big-endian two's complement. */
  static Conversion bytesToDecimal(ValueType type) {
    if (type == ValueType.LONG_DECIMAL) {
      return (stored, out) -> LongDecimals.addAll((BytesVector) stored, (BytesVector) out);
    }
    return (stored, out) -> {
      BytesVector values = (BytesVector) stored;
      int start = out.size();
      long[] unscaled = ((LongVector) out).extend(values.size());
      for (int row = 0; row < values.size(); row++) {
        unscaled[start + row] =
            LongDecimals.unscaledOf(values.data(), values.start(row), values.length(row));
      }
    };
  }

  static Conversion dates(RebaseSpec rebase) {
    if (isCorrected(rebase)) {
      return Conversion.NONE;
    }
    Function1<Object, Object> ancient =
        DataSourceUtils.createDateRebaseFuncInRead(rebase.mode(), "Parquet");
    int modern = RebaseDateTime.lastSwitchJulianDay();
    return (stored, out) -> {
      int start = out.size();
      Conversion.NONE.convert(stored, out);
      int[] days = ((IntVector) out).values();
      for (int row = start; row < out.size(); row++) {
        days[row] = days[row] < modern ? (Integer) ancient.apply(days[row]) : days[row];
      }
    };
  }

  /** To microseconds, from a unit of that many of them. */
  static Conversion timestamps(long unit, RebaseSpec rebase, String format) {
    if (isCorrected(rebase)) {
      return scaled(unit);
    }
    Function1<Object, Object> ancient =
        DataSourceUtils.createTimestampRebaseFuncInRead(rebase, format);
    long modern = RebaseDateTime.lastSwitchJulianTs();
    return mapping(value -> {
      long micros = Math.multiplyExact(value, unit);
      return micros < modern ? (Long) ancient.apply(micros) : micros;
    });
  }

  static Conversion scaled(long factor) {
    return factor == 1 ? Conversion.NONE : mapping(value -> Math.multiplyExact(value, factor));
  }

  private static Conversion mapping(LongUnaryOperator function) {
    return (stored, out) -> {
      int start = out.size();
      Conversion.NONE.convert(stored, out);
      replace((LongVector) out, start, function);
    };
  }

  private static void replace(LongVector vector, int start, LongUnaryOperator function) {
    long[] values = vector.values();
    for (int row = start; row < vector.size(); row++) {
      values[row] = function.applyAsLong(values[row]);
    }
  }

  private static boolean isCorrected(RebaseSpec rebase) {
    return rebase.mode().toString().equals("CORRECTED");
  }
}
