/** Physical operators and their tasks. Start at {@link dev.gallop.exec.GallopMergeJoinExec}. */
package dev.gallop.exec;
