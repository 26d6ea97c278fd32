package dev.gallop.core.range;

import dev.gallop.core.join.JoinCondition;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is tested on the pairs that a search finds.
 *
 * @param rest what the keys and the inequalities leave undecided
 * @param whole all but the keys, for the rare rows whose coordinates are not exact
 */
public record Conditions(@Nullable JoinCondition rest, Supplier<JoinCondition> whole) {}
