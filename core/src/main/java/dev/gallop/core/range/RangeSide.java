package dev.gallop.core.range;

import dev.gallop.core.vector.Layout;
import java.util.List;
import java.util.function.Supplier;

/**
 * The form of one side's rows.
 *
 * @param readers makes a reader for each use, since one keeps buffers as large as what it has read
 */
public record RangeSide(List<Layout> layouts, Supplier<Operands.Reader> readers) {}
