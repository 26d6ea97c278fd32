package dev.gallop.datasource.sql;

import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.Layout;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Vector;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Spark's rows or batches, of any types, as vectors. */
public final class SparkRowSource implements RowSource {
  private static final long MAX_BYTES = 4 << 20;
  private static final int MAX_ROWS = 8192;

  private final Iterator<InternalRow> rows;
  private final FieldWriter[] writers;
  private final Vector[] columns;
  private final int maxRows;

  public SparkRowSource(Iterator<InternalRow> rows, List<DataType> types, int batchSize) {
    this.rows = rows;
    this.writers =
        IntStream.range(0, types.size())
            .mapToObj(column -> new FieldWriter(column, types.get(column)))
            .toArray(FieldWriter[]::new);
    this.columns = Layout.newVectors(ValueType.layouts(types));
    this.maxRows = Math.min(MAX_ROWS, batchSize);
  }

  @Override
  public @Nullable Rows next() {
    Arrays.stream(columns).forEach(Vector::clear);
    int count = 0;
    for (long bytes = 0; count < maxRows && bytes < MAX_BYTES && rows.hasNext(); count++) {
      InternalRow row = rows.next();
      bytes = 0;
      for (int column = 0; column < columns.length; column++) {
        writers[column].write(row, columns[column]);
        bytes += columns[column].byteSize();
      }
    }
    return count == 0 ? null : Rows.of(Columns.of(columns), count);
  }

  @Override
  public void close() {}
}
