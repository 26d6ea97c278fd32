/** What was chosen for each join, and why. Start at {@link dev.gallop.decision.Decision}. */
package dev.gallop.decision;
