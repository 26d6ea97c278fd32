/**
 * Joins on one or two inequalities. Every build row becomes a point (x, y) and every probe a
 * corner, such that they match where the point is at most the corner in both coordinates. Start at
 * {@link dev.gallop.core.range.IndexJoin}.
 */
package dev.gallop.core.range;
