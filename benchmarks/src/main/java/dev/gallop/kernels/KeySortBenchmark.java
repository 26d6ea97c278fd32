package dev.gallop.kernels;

import dev.gallop.core.key.KeySorter;
import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Selection;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Sorts random 64-bit keys. Both sorts first copy the keys into a buffer that they reuse; only
 * Gallop's also carries their row numbers.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx2g")
@Warmup(iterations = 3)
@Measurement(iterations = 10)
public class KeySortBenchmark {
  @Param("10000000")
  int size;

  private final KeySorter sorter = new KeySorter();
  private final Keys keys = new Keys();
  private final Keys sorted = new Keys();
  private long[] copy = new long[0];

  @Setup
  public void makeKeys() {
    LongVector words = (LongVector) keys.vectors()[0];
    new SplittableRandom(1).longs(size).forEach(words::add);
    copy = new long[size];
  }

  @Benchmark
  public Selection keySorter() {
    return sorter.sort(keys, sorted);
  }

  @Benchmark
  public long[] arraysSort() {
    System.arraycopy(keys.words(), 0, copy, 0, size);
    Arrays.sort(copy);
    return copy;
  }
}
