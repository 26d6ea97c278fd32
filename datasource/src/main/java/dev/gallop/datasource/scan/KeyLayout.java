package dev.gallop.datasource.scan;

import dev.gallop.core.key.KeyEncoder.NullAs;
import dev.gallop.core.key.KeyPart;
import java.io.Serializable;
import java.util.List;

/**
 * How one side of a join forms its keys. Each list has an entry per key part, most significant
 * first.
 *
 * @param order which of the join's keys each part is
 * @param parts the same for all sides
 * @param keepsNulls false where rows with a null are dropped, because they can never be output
 */
public record KeyLayout(
    List<Integer> order, List<KeyPart> parts, List<NullAs> nulls, List<Boolean> keepsNulls)
    implements Serializable {}
