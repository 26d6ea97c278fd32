package dev.gallop.exec;

import dev.gallop.core.key.Key;
import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.key.Keys;
import dev.gallop.core.shuffle.Router;
import dev.gallop.core.vector.Selection;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Where the keys of a side that moves are cut: at the splitters of the side that stays.
 *
 * @param splitters the first key of each task but the first
 */
public record RangeCuts(List<KeyPart> parts, List<KeyEncoder.NullAs> nulls, Keys splitters)
    implements Serializable {
  public static RangeCuts of(
      List<KeyPart> parts, List<KeyEncoder.NullAs> nulls, List<KeyRange> ranges) {
    Keys splitters = new Keys();
    for (KeyRange range : ranges) {
      Key from = range.from();
      if (from != null) {
        splitters.append(from.keys(), Selection.range(from.row(), 1));
      }
    }
    return new RangeCuts(parts, nulls, splitters);
  }

  /** Takes keys that are bound to columns of the given types. */
  Router router(List<Expression> keys, List<DataType> types) {
    KeyColumns columns = new KeyColumns(keys, types);
    KeyEncoder encoder = new KeyEncoder(parts);
    Keys encoded = new Keys();
    return (input, rows, tasks) -> {
      encoder.encodeNearest(columns.of(input), nulls, encoded);
      Router.eachOnce(input, rows);
      splitters.countNotAbove(encoded, tasks);
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RangeCuts cuts
        && parts.equals(cuts.parts)
        && nulls.equals(cuts.nulls)
        && splitters.size() == cuts.splitters.size()
        && IntStream.range(0, splitters.size())
            .allMatch(row -> splitters.compare(row, cuts.splitters, row) == 0);
  }

  @Override
  public int hashCode() {
    return splitters.size();
  }
}
