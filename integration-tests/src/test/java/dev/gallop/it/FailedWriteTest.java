package dev.gallop.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Writes that fail, are retried or are killed leave all of their rows or none. */
final class FailedWriteTest extends TableTest {
  private static final int KILLED = 137;

  FailedWriteTest() {
    super(withRetries());
    writer(keys(0, 30)).option("sortBy", "k").partitionBy("p").save(path);
  }

  private static SparkSession withRetries() {
    return TestSpark.builder()
        .master("local[2,2]")
        .config(FaultyFileSystem.SETTING, FaultyFileSystem.class.getName())
        .config("spark.sql.adaptive.coalescePartitions.enabled", false)
        .getOrCreate();
  }

  @AfterEach
  void stop() {
    FaultyFileSystem.hook = (action, name) -> {};
    spark.stop();
  }

  /** Two tasks, each of which writes several files. */
  private static void write(SparkSession session, String mode, String path) {
    session
        .sql(keys(30, 90))
        .write()
        .format("gallop")
        .option("sortBy", "k")
        .option("maxRecordsPerFile", 5)
        .partitionBy("p")
        .mode(mode)
        .save("faulty://" + path);
  }

  @Test
  void theFilesOfALosingAttemptAreNotPublished() {
    AtomicInteger failures = new AtomicInteger();
    // First attempts finish two files and cannot delete them, like attempts that lose a race.
    FaultyFileSystem.hook =
        (action, name) -> {
          TaskContext task = TaskContext.get();
          if (task != null
              && task.attemptNumber() == 0
              && (name.contains("c002") || action.equals("delete"))) {
            failures.incrementAndGet();
            throw new IOException("disk failure");
          }
        };
    write(spark, "append", path);
    assertThat(failures).hasValue(4);
    assertHolds(keys(0, 90));
    assertThat(contents(directory)).noneMatch(name -> name.contains("staging"));
  }

  @Test
  void aFailedJobOrCommitLeavesTheOldRows() {
    List<Path> before = parquetFiles(directory);
    for (String failing : List.of("create", "rename")) {
      for (String mode : List.of("append", "overwrite")) {
        FaultyFileSystem.hook =
            (action, name) -> {
              if (action.equals(failing) && name.matches("part-00001-.*-c002\\.\\d+")) {
                throw new IOException("disk failure");
              }
            };
        assertThatThrownBy(() -> write(spark, mode, path)).hasStackTraceContaining("disk failure");
        assertThat(parquetFiles(directory)).isEqualTo(before);
      }
    }
    assertHolds(keys(0, 30));
  }

  @Test
  void aKilledOverwriteLeavesTheOldRows() throws Exception {
    List<String> command =
        new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> flag.startsWith("--add-opens"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + TestSpark.newDirectory(),
            "-cp",
            System.getProperty("java.class.path"),
            Killed.class.getName(),
            path));
    Path log = TestSpark.newDirectory().resolve("log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
      assertThat(process.exitValue()).as(Files.readString(log)).isEqualTo(KILLED);
    } finally {
      process.destroyForcibly();
    }

    assertThat(contents(directory))
        .anyMatch(name -> name.matches(".gallop-staging-.*/part-00001.*"));
    assertHolds(keys(0, 30));
    assertThat(parquetFiles(directory)).noneMatch(file -> file.toString().contains("staging"));
    write(spark, "append", path);
    assertHolds(keys(0, 90));
  }

  /** A process that dies, with no clean-up, when its second task has written two files. */
  static final class Killed {
    private Killed() {}

    public static void main(String[] arguments) {
      FaultyFileSystem.hook =
          (action, name) -> {
            if (name.matches("part-00001-.*-c002.*")) {
              Runtime.getRuntime().halt(KILLED);
            }
          };
      write(withRetries(), "overwrite", arguments[0]);
    }
  }
}
