/** Band, interval and inequality joins. Start at {@link dev.gallop.range.RangeExtensions}. */
package dev.gallop.range;
