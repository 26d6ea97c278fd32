/**
 * Times Gallop beside its peers, each engine in a process of its own. Start at {@link
 * dev.gallop.bench.Benchmark}.
 */
package dev.gallop.bench;
