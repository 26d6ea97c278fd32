package dev.gallop.range;

import dev.gallop.core.memory.SpillFile;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.file.TableReader;
import dev.gallop.datasource.scan.ScanCounters;
import dev.gallop.datasource.scan.Split;
import dev.gallop.datasource.scan.SplitScan;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.plan.ScanInput;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.regex.Pattern;
import org.apache.spark.SparkException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Estimates how many rows share an equality key, from the first rows of the table that has it. */
final class RowsPerKey {
  private static final int SAMPLE_ROWS = 16 << 10;
  private static final int MAX_FILES = 8;

  private static final Pattern JOB_CANCELLED = Pattern.compile("(\\[\\w+] )?Job \\d+ cancelled");

  private RowsPerKey() {}

  /** NaN where the keys cannot be read cheaply and with no side effect. */
  static double estimate(LogicalPlan plan, List<Expression> keys, SparkSession session) {
    if (plan instanceof Project project) {
      List<NamedExpression> columns = Scala.list(project.projectList());
      return estimate(
          project.child(),
          keys.stream().map(key -> Expressions.substitute(key, columns)).toList(),
          session);
    }
    Expression hash = new XxHash64(Scala.seq(keys));
    if (!hash.deterministic()
        || Expressions.hasSubquery(hash)
        || !Scala.find(hash, UserDefinedExpression.class).isEmpty()) {
      return Double.NaN;
    }
    LogicalPlan hashes =
        new Project(Scala.seq(List.of(Expressions.named(hash, 0).newInstance())), plan);
    ScanInput scan = Side.scanOf(hashes);
    for (LogicalPlan child : Scala.<LogicalPlan>list(plan.children())) {
      if (scan == null
          && hash.references().subsetOf(child.outputSet())
          && !(plan instanceof Aggregate)) {
        return estimate(child, keys, session);
      }
    }
    boolean isCheap =
        plan instanceof LocalRelation
            || plan instanceof Range
            || plan instanceof InMemoryRelation
            || (plan instanceof LogicalRelation table
                && table.relation() instanceof HadoopFsRelation);
    try {
      long[] sample =
          scan != null ? read(scan, session) : isCheap ? run(hashes, session) : new long[0];
      return sample.length == 0
          ? Double.NaN
          : estimate(sample, () -> Side.of(plan, session).rows());
    } catch (Exception e) {
      if (isCancellation(e)) {
        throw e;
      }
      // The query itself may filter out the row or the file that failed.
      return Double.NaN;
    }
  }

  /** Spark 3.5 tells of a cancelled job only in its message. */
  private static boolean isCancellation(Exception failure) {
    return failure instanceof InterruptedException
        || (failure instanceof SparkException
            && JOB_CANCELLED.matcher(String.valueOf(failure.getMessage())).lookingAt());
  }

  /** On the driver, which takes a fraction of the time that a job would. */
  private static long[] read(ScanInput input, SparkSession session) {
    ParquetTable table = input.relation().table();
    SplitScan scan =
        new SplitScan(
            TableReader.of(session, table, input.columns()),
            List.of(),
            List.of(),
            Expressions.bindAll(Expressions.unnamed(input.projections()), input.attributes()));
    List<ParquetTable.ListedFile> files = table.list(input.partitionFilters(), input.dataFilters());
    LongVector hashes = new LongVector();
    for (int file = 0;
        file < Math.min(files.size(), MAX_FILES) && hashes.size() < SAMPLE_ROWS;
        file++) {
      Split whole = Split.whole(files.get(file));
      try (RowSource source = scan.openDecoded(whole, new DriverWorkspace(), new ScanCounters())) {
        for (Rows rows;
            source != null && hashes.size() < SAMPLE_ROWS && (rows = source.next()) != null; ) {
          rows.gather(
              0, Selection.range(0, Math.min(rows.size(), SAMPLE_ROWS - hashes.size())), hashes);
        }
      }
    }
    return Arrays.copyOf(hashes.values(), hashes.size());
  }

  private static long[] run(LogicalPlan hashes, SparkSession session) {
    SparkPlan plan =
        session.sessionState().executePlan(hashes, CommandExecutionMode.SKIP()).executedPlan();
    return Arrays.stream(plan.executeTake(SAMPLE_ROWS)).mapToLong(row -> row.getLong(0)).toArray();
  }

  private static double estimate(long[] rows, DoubleSupplier tableRows) {
    Map<Long, double[]> counts = new HashMap<>();
    for (int row = 0; row < rows.length; row++) {
      counts.computeIfAbsent(rows[row], key -> new double[2])[2 * row / rows.length]++;
    }
    double together = 0;
    double apart = 0;
    for (double[] halves : counts.values()) {
      together += Math.pow(halves[0] + halves[1], 2) / rows.length;
      apart += halves[0] * halves[1] / Math.pow(rows.length / 2.0, 2);
    }
    // A key that both halves have is spread over the table, and not stored in one stretch.
    return rows.length < SAMPLE_ROWS
        ? together
        : Math.max(together, apart * tableRows.getAsDouble());
  }

  /** For reading a few pages that Gallop decodes itself, which never spills. */
  private static final class DriverWorkspace implements Workspace {
    @Override
    public int batchSize() {
      return SAMPLE_ROWS / 8;
    }

    @Override
    public boolean tryReserve(long bytes) {
      return true;
    }

    @Override
    public void release(long bytes) {}

    @Override
    public SpillFile newSpillFile() {
      throw new IllegalStateException("The driver has no spill files");
    }

    @Override
    public void checkCancelled() {}
  }
}
