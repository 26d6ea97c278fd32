package dev.gallop.bench;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a query.
 *
 * @param rows the result, in the form of {@link Results#row}
 * @param peakHeapBytes the most heap used since the worker started, for engines that run on Spark
 * @param plan what Gallop did, for Gallop
 */
record Run(
    double seconds,
    List<List<@Nullable Object>> rows,
    @Nullable Long peakHeapBytes,
    @Nullable PlanSummary plan) {}
