/**
 * As-of joins over cursors. {@link dev.gallop.core.asof.AsOfKernels} starts one, and {@link
 * dev.gallop.core.asof.EdgeRows} finds the few rows that must cross from one task to another.
 */
package dev.gallop.core.asof;
