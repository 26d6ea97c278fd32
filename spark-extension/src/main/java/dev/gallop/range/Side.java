package dev.gallop.range;

import dev.gallop.datasource.bounds.FileSurvey;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.plan.CannotTake;
import dev.gallop.plan.OwnReader;
import dev.gallop.plan.ScanInput;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * One input of a range join, with what it is cheap to know of it.
 *
 * @param scan null unless it is a Parquet table with filters and projections
 * @param isCounted whether the sizes come from footers, and not from Spark's guess
 * @param isFewFiles whether every executor may as well read it
 */
record Side(
    LogicalPlan plan,
    @Nullable ScanInput scan,
    double rows,
    double bytes,
    boolean isCounted,
    boolean isFewFiles) {
  /** Small files can hold any number of rows, so their footers are worth reading. */
  private static final long MAX_COUNTED_BYTES = 64 << 20;

  /** A plan that seems this small may only read files that are well compressed. */
  private static final long MAX_DOUBTED_BYTES = 1 << 20;

  /** One row may explode into a whole calendar, and a guess that is too low costs the most. */
  private static final int ROWS_PER_GENERATOR = 10_000;

  private static final int FEW_FILES = 8;

  static Side of(LogicalPlan plan, SparkSession session) {
    ScanInput scan = scanOf(plan);
    double bytes = plan.stats().sizeInBytes().toDouble();
    if (scan != null && bytes <= MAX_COUNTED_BYTES) {
      List<FileSurvey> files = scan.survey(session, List.of()).complete(Set.of());
      double rows = files.stream().mapToDouble(FileSurvey::rows).sum();
      return new Side(
          plan,
          scan,
          rows,
          files.stream().mapToDouble(FileSurvey::bytes).sum(),
          true,
          // Executors can run Gallop's scan by themselves, but not Spark's.
          files.size() <= FEW_FILES && OwnReader.isSureFor(scan));
    }
    return new Side(plan, scan, estimatedRows(plan, bytes, session), bytes, false, false);
  }

  private static double estimatedRows(LogicalPlan plan, double bytes, SparkSession session) {
    if (plan.stats().rowCount().isDefined()) {
      return plan.stats().rowCount().get().toDouble();
    }
    double rows = Math.ceil(bytes / Math.max(Long.BYTES, plan.schema().defaultSize()));
    if (bytes <= MAX_DOUBTED_BYTES) {
      for (LogicalPlan child : Scala.<LogicalPlan>list(plan.children())) {
        rows =
            Math.max(
                rows,
                of(child, session).rows * (plan instanceof Generate ? ROWS_PER_GENERATOR : 1));
      }
    }
    return plan.maxRows().isDefined() ? Math.min(rows, (Long) plan.maxRows().get()) : rows;
  }

  static @Nullable ScanInput scanOf(LogicalPlan plan) {
    try {
      return ScanInput.of(plan, "");
    } catch (CannotTake notAScan) {
      return null;
    }
  }
}
