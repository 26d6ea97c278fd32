/** What a task lends to operators. Start at {@link dev.gallop.core.memory.Workspace}. */
package dev.gallop.core.memory;
