/** Chooses the joins to take. Start at {@link dev.gallop.plan.JoinStrategy}. */
package dev.gallop.plan;
