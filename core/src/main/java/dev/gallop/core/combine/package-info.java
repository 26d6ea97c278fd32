/** Shrinks batches ahead of an aggregate. Start at {@link dev.gallop.core.combine.Combiner}. */
package dev.gallop.core.combine;
