package dev.gallop.launcher;

import dev.gallop.bench.Benchmark;
import dev.gallop.bench.BenchmarkOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
    name = "bench",
    sortOptions = false,
    description = "Times Gallop beside stock Spark, Comet, DuckDB and Polars.")
final class BenchCommand implements Callable<Integer> {
  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Override
  public Integer call() throws IOException {
    return new Benchmark(options).run() ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
