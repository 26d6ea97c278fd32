/**
 * The {@code ASOF JOIN} syntax. {@link dev.gallop.asof.syntax.SessionParser} edits the clause into
 * an ordinary join with a marker, and {@link dev.gallop.asof.syntax.ResolveAsOf} reads that.
 */
package dev.gallop.asof.syntax;
