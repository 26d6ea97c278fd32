/** {@link dev.gallop.asof.exec.GallopAsOfJoinExec}, and the ways that rows reach its tasks. */
package dev.gallop.asof.exec;
