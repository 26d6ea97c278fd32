package dev.gallop.datasource.nested;

import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.Layout;
import dev.gallop.datasource.page.FileInput;
import dev.gallop.datasource.page.KnownPages;
import dev.gallop.datasource.page.LeafReader;
import dev.gallop.datasource.sql.ValueType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Reads ranges of rows from a nested column, as {@link ValueType#OPAQUE} values. */
public final class NestedReader {
  /** Marks the fields of a struct that Spark's reader extracts from a variant. */
  private static final String VARIANT_PATH = "__VARIANT_METADATA_KEY";

  /** Rows decoded at a time, since their levels and slots take several times their own bytes. */
  private static final int STEP = 1024;

  private final FileInput input;
  private final Map<ColumnPath, ColumnChunkMetaData> chunks;
  private final Map<ColumnPath, KnownPages> known;
  private final Part column;

  /** A row with the column as its only field. */
  private final StructPart row;

  /**
   * Takes the chunks of one row group, and what earlier readers of them found, which it adds to.
   */
  public NestedReader(
      FileInput input,
      Map<ColumnPath, ColumnChunkMetaData> chunks,
      Map<ColumnPath, KnownPages> known,
      Shape shape)
      throws IOException {
    Part.Depth top = new Part.Depth(0, 0);
    this.input = input;
    this.chunks = chunks;
    this.known = known;
    this.column = partOf(shape, top);
    this.row = new StructPart(top, 0, List.of(column));
  }

  /** Whether a type is flat, or made only of what this class reads from ordinary files. */
  public static boolean mayRead(DataType type) {
    return ValueType.of(type) != ValueType.OPAQUE
        || leavesOf(type)
            .noneMatch(leaf -> leaf == ValueType.OPAQUE || leaf == ValueType.LONG_DECIMAL);
  }

  /** Whether a type is nested, with values that are copied out of their dictionary for each use. */
  public static boolean expandsStrings(DataType type) {
    return ValueType.of(type) == ValueType.OPAQUE
        && leavesOf(type).anyMatch(leaf -> leaf.layout() == Layout.BYTES);
  }

  private static Stream<ValueType> leavesOf(DataType type) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields())
          .flatMap(field ->
              field.metadata().contains(VARIANT_PATH)
                  ? Stream.of(ValueType.OPAQUE)
                  : leavesOf(field.dataType()));
    } else if (type instanceof ArrayType array) {
      return leavesOf(array.elementType());
    } else if (type instanceof MapType map) {
      return Stream.concat(leavesOf(map.keyType()), leavesOf(map.valueType()));
    }
    return Stream.of(ValueType.of(type));
  }

  public long heldBytes() {
    return row.heldBytes();
  }

  /** Appends rows. Going back costs a page read again. */
  public void read(long firstRow, int count, BytesVector out) throws IOException {
    for (int done = 0; done < count; done += STEP) {
      append(firstRow + done, Math.min(STEP, count - done), out);
    }
  }

  private void append(long firstRow, int count, BytesVector out) throws IOException {
    row.read(firstRow, count);
    int bytes = 0;
    for (int slot = 0; slot < count; slot++) {
      bytes = Math.addExact(bytes, row.sizes[slot]);
    }
    int start = out.allocate(bytes);
    Arrays.fill(out.data(), start, start + bytes, (byte) 0);
    for (int slot = 0; slot < count; start += row.sizes[slot++]) {
      row.positions[slot] = start;
    }
    row.write(out.data());

    int first = out.size();
    out.addSlices(count);
    System.arraycopy(row.positions, 0, out.starts(), first, count);
    System.arraycopy(row.sizes, 0, out.lengths(), first, count);
    for (int slot = 0; slot < count; slot++) {
      if (column.nulls[slot]) {
        out.setNull(first + slot);
      }
    }
  }

  private Part partOf(Shape shape, Part.Depth depth) throws IOException {
    int defined = shape.defined();
    if (shape instanceof Shape.Struct struct) {
      List<Part> fields = new ArrayList<>();
      for (Shape field : struct.fields()) {
        fields.add(partOf(field, depth));
      }
      return new StructPart(depth, defined, fields);
    } else if (shape instanceof Shape.Array array) {
      return new ArrayPart(depth, defined, partOf(array.element(), depth.within(defined)));
    } else if (shape instanceof Shape.KeyValues map) {
      return new MapPart(
          depth,
          defined,
          partOf(map.key(), depth.within(defined)),
          partOf(map.value(), depth.within(defined)));
    }
    Shape.Leaf leaf = (Shape.Leaf) shape;
    ColumnChunkMetaData chunk = Objects.requireNonNull(chunks.get(leaf.path()));
    KnownPages pages = known.computeIfAbsent(leaf.path(), path -> new KnownPages());
    return new LeafPart(
        depth,
        leaf,
        new LeafReader(input, chunk, pages, leaf.conversion(), depth.repetition(), defined));
  }
}
