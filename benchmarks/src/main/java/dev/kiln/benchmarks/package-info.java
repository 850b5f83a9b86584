/**
 * The command line of the benchmarks. Each suite runs in a JVM of its own, so that a crash, a hang
 * or the JIT's history in one cannot touch another. It may import every package below it.
 */
@NullMarked
package dev.kiln.benchmarks;

import org.jspecify.annotations.NullMarked;
