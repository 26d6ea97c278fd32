package dev.gallop.datasource.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gallop.core.vector.BytesVector;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** The decoders against parquet-java's encoders, with reads and skips mixed. */
final class DecodersTest {
  private static final ByteBufferAllocator HEAP = new HeapByteBufferAllocator();
  private static final int[] STEPS = {1, 7, 8, 9, 63, 64, 65, 600};
  private static final int COUNT = 1500;

  @Property(tries = 200, seed = "1")
  void hybridRuns(@ForAll @IntRange(min = 0, max = 32) int width, @ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    int[] values = new int[COUNT];
    try (var encoder = new RunLengthBitPackingHybridEncoder(width, 64, 1 << 20, HEAP)) {
      for (int i = 0; i < COUNT; i++) {
        values[i] =
            i / 100 % 3 == 2 ? values[i - 1] : (int) (random.nextLong() & ((1L << width) - 1));
        encoder.writeInt(values[i]);
      }
      HybridDecoder runs = new HybridDecoder(page(encoder.toBytes()), width);
      ValueDecoder decoder =
          new ValueDecoder() {
            @Override
            public void read(int count, Vector out) {
              int at = out.size();
              runs.read(((IntVector) out).extend(count), at, count);
            }

            @Override
            public void skip(int count) {
              runs.skip(count);
            }
          };
      check(decoder, new IntVector(), row -> values[row], random);
    }
  }

  @Property(tries = 200, seed = "1")
  void longs(@ForAll @IntRange(min = 0, max = 63) int drop, @ForAll long seed) throws IOException {
    Random random = new Random(seed);
    long[] values = random.longs(COUNT).map(value -> value >> drop).toArray();
    for (ValuesWriter writer :
        List.of(
            new PlainValuesWriter(64, 1 << 20, HEAP),
            new DeltaBinaryPackingValuesWriterForLong(64, 1 << 20, HEAP),
            new DeltaBinaryPackingValuesWriterForLong(512, 4, 64, 1 << 20, HEAP),
            new ByteStreamSplitValuesWriter.LongByteStreamSplitValuesWriter(64, 1 << 20, HEAP))) {
      Arrays.stream(values).forEach(writer::writeLong);
      check(decoder(writer, PrimitiveTypeName.INT64), new LongVector(), row -> values[row], random);
    }
  }

  @Property(tries = 200, seed = "1")
  void intDeltas(@ForAll @IntRange(min = 0, max = 32) int width, @ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    int[] values =
        random.longs(COUNT).mapToInt(bits -> 5 + (int) (bits & ((1L << width) - 1))).toArray();
    Arrays.parallelPrefix(values, Integer::sum);
    ValuesWriter writer = new DeltaBinaryPackingValuesWriterForInteger(64, 1 << 20, HEAP);
    Arrays.stream(values).forEach(writer::writeInteger);
    check(decoder(writer, PrimitiveTypeName.INT32), new IntVector(), row -> values[row], random);
  }

  @Property(tries = 50, seed = "1")
  void byteArrays(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<String> values =
        random.ints(COUNT, 0, 99).mapToObj(n -> "ab".repeat(n % 9) + "c".repeat(n / 30)).toList();
    for (ValuesWriter writer :
        List.of(
            new PlainValuesWriter(64, 1 << 20, HEAP),
            new DeltaLengthByteArrayValuesWriter(64, 1 << 20, HEAP),
            new DeltaByteArrayWriter(64, 1 << 20, HEAP))) {
      values.forEach(value -> writer.writeBytes(Binary.fromString(value)));
      check(decoder(writer, PrimitiveTypeName.BINARY), new BytesVector(), values::get, random);
    }
  }

  @Example
  void refusesToReadPastThePage() throws IOException {
    ValuesWriter writer = new PlainValuesWriter(64, 1 << 20, HEAP);
    writer.writeInteger(1_000_000);
    assertThatThrownBy(() -> decoder(writer, PrimitiveTypeName.INT32).read(2, new IntVector()))
        .isInstanceOf(MalformedPageException.class);
    assertThatThrownBy(() -> decoder(writer, PrimitiveTypeName.BINARY).read(1, new BytesVector()))
        .hasMessageContaining("1000000");
  }

  @Example
  void refusesAnIdPastTheDictionary() throws IOException {
    BytesVector dictionary = new BytesVector();
    dictionary.add(new byte[] {7});
    PageBytes twoBitsOneRunOfThree = page(BytesInput.from(new byte[] {2, 2, 3}));
    assertThatThrownBy(() ->
            new DictionaryDecoder(dictionary).open(twoBitsOneRunOfThree).read(1, new BytesVector()))
        .hasMessageContaining("past the dictionary");
  }

  private static void check(
      ValueDecoder decoder, Vector out, IntFunction<Object> expected, Random random) {
    for (int row = 0, step; row < COUNT; row += step) {
      step = Math.min(COUNT - row, STEPS[random.nextInt(STEPS.length)]);
      if (random.nextInt(3) == 0) {
        decoder.skip(step);
        continue;
      }
      int at = out.size();
      decoder.read(step, out);
      for (int i = 0; i < step; i++) {
        assertThat(value(out, at + i)).isEqualTo(expected.apply(row + i));
      }
    }
  }

  private static Object value(Vector vector, int row) {
    if (vector instanceof BytesVector strings) {
      return Binary.fromConstantByteArray(strings.copyOf(row)).toStringUsingUTF8();
    }
    if (vector instanceof IntVector ints) {
      return ints.get(row);
    }
    return ((LongVector) vector).get(row);
  }

  private static ValueDecoder decoder(ValuesWriter writer, PrimitiveTypeName type)
      throws IOException {
    PageBytes bytes = page(writer.getBytes());
    return ValueDecoders.open(
        Types.required(type).named("column"),
        Encoding.valueOf(writer.getEncoding().name()),
        bytes,
        COUNT);
  }

  private static PageBytes page(BytesInput encoded) throws IOException {
    byte[] bytes = encoded.toInputStream().readAllBytes();
    return new PageBytes(Arrays.copyOf(bytes, bytes.length + PageBytes.SLACK), 0, bytes.length);
  }
}
