package dev.gallop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The benchmark's end of the protocol that {@link Worker} describes. */
final class WorkerProcess implements AutoCloseable {
  private static final Pattern PEAK_RESIDENT = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  /** How long a stopped worker has to delete its temporary files. */
  private static final int GRACE_SECONDS = 10;

  private final Process process;
  private final PrintWriter requests;
  private final BufferedReader output;
  private final Thread stopOnExit;
  private final int limitSeconds;
  private boolean fresh = true;

  WorkerProcess(ProcessBuilder command, int limitSeconds) throws IOException {
    this.limitSeconds = limitSeconds;
    process = command.redirectError(Redirect.INHERIT).start();
    stopOnExit = new Thread(process::destroy);
    Runtime.getRuntime().addShutdownHook(stopOnExit);
    // A PrintWriter hides a broken pipe; run() reports the worker's death with its exit status.
    requests = new PrintWriter(process.outputWriter(UTF_8), true);
    output = process.inputReader(UTF_8);
  }

  /** Whether the process has yet to run anything. */
  boolean isFresh() {
    return fresh;
  }

  /** Runs the job once. If that takes too long, the process is ended. */
  Run run(Job job) throws IOException, TimeoutException {
    fresh = false;
    requests.println(Worker.JSON.writeValueAsString(job));
    CompletableFuture<Boolean> inTime =
        new CompletableFuture<Boolean>().completeOnTimeout(false, limitSeconds, TimeUnit.SECONDS);
    CompletableFuture<Boolean> stopped = inTime.thenApply(done -> !done && stop());
    String reply = nextReply();
    inTime.complete(true);
    if (stopped.join()) {
      throw new TimeoutException();
    }
    if (reply == null) {
      throw new IOException("its process exited with status " + awaitExit());
    }
    return Worker.JSON.readValue(reply, Run.class);
  }

  /** The most physical memory that the process has held, where the system tells (Linux). */
  @Nullable Long peakResidentBytes() throws IOException {
    Path status = Path.of("/proc", Long.toString(process.pid()), "status");
    if (!Files.exists(status)) {
      return null;
    }
    Matcher peak = PEAK_RESIDENT.matcher(Files.readString(status));
    return peak.find() ? Long.parseLong(peak.group(1)) * 1024 : null;
  }

  /** Lets the worker exit by itself, so that a profiler in it can write its output. */
  @Override
  public void close() throws IOException {
    requests.close();
    nextReply();
    awaitExit();
    Runtime.getRuntime().removeShutdownHook(stopOnExit);
  }

  /** Passes other output on, up to the next reply or, giving null, the end. */
  private @Nullable String nextReply() throws IOException {
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      int prefix = line.indexOf(Worker.REPLY_PREFIX);
      if (prefix >= 0) {
        return line.substring(prefix + Worker.REPLY_PREFIX.length());
      }
      System.err.println(line);
    }
    return null;
  }

  /** Through the handle, which leaves the output open to be read to its end. */
  private boolean stop() {
    ProcessHandle handle = process.toHandle();
    CompletableFuture.delayedExecutor(GRACE_SECONDS, TimeUnit.SECONDS)
        .execute(handle::destroyForcibly);
    return handle.destroy();
  }

  private int awaitExit() {
    return process.onExit().join().exitValue();
  }
}
