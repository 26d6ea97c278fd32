/** Chooses how an as-of join runs, starting from {@link dev.gallop.asof.plan.AsOfStrategy}. */
package dev.gallop.asof.plan;
