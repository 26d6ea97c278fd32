/** JMH benchmarks of single kernels, which {@code bin/gallop jmh} runs. */
package dev.gallop.kernels;
