package dev.gallop.ui;

import dev.gallop.decision.Decision;
import org.jspecify.annotations.Nullable;

/**
 * One input of a join. Pages and bytes are null unless Gallop reads the files, and what was skipped
 * is null until the query has completed.
 *
 * @param location the first path of its table, if it is one table
 * @param order where its order came from, or empty
 */
public record SideReport(
    String name,
    @Nullable String location,
    Decision.Placement placement,
    String order,
    @Nullable Long rows,
    @Nullable Long pagesRead,
    @Nullable Long pagesSkipped,
    @Nullable Long bytesRead,
    @Nullable Long bytesSkipped) {}
