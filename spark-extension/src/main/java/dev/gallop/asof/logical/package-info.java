/**
 * The logical as-of join, {@link dev.gallop.asof.logical.GallopAsOf}, and the rules that make and
 * optimize it.
 */
package dev.gallop.asof.logical;
