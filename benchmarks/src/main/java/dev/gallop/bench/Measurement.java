package dev.gallop.bench;

import dev.gallop.bench.Job.SortedWrite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one query on one engine.
 *
 * @param peakHeapBytes null, like {@code peakResidentBytes}, if the process ran other queries first
 * @param writtenBytes the size of the Parquet files, for a query that writes
 */
record Measurement(
    Engine engine,
    List<Run> runs,
    @Nullable Long peakHeapBytes,
    @Nullable Long peakResidentBytes,
    @Nullable Long writtenBytes) {

  static Measurement take(WorkerProcess worker, Job job, Budget budget)
      throws IOException, TimeoutException {
    boolean fresh = worker.isFresh();
    List<Run> runs = new ArrayList<>();
    do {
      runs.add(worker.run(job));
    } while (budget.allowsAnother(job.engine(), runs));
    return new Measurement(
        job.engine(),
        runs,
        fresh ? runs.getLast().peakHeapBytes() : null,
        fresh ? worker.peakResidentBytes() : null,
        job.write() == null ? null : size(job.write()));
  }

  private static long size(SortedWrite write) throws IOException {
    long bytes = 0;
    for (Path file : TableStore.parquetFiles(Path.of(write.to()))) {
      bytes += Files.size(file);
    }
    return bytes;
  }

  Run first() {
    return runs.getFirst();
  }

  Run last() {
    return runs.getLast();
  }

  double warmSeconds() {
    return runs.stream().mapToDouble(Run::seconds).min().orElseThrow();
  }
}
