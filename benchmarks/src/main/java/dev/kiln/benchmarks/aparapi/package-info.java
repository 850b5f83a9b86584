/**
 * The benchmark's kernels as Aparapi's users write them. None may fall back to Java. It imports
 * nothing of Kiln.
 */
@NullMarked
package dev.kiln.benchmarks.aparapi;

import org.jspecify.annotations.NullMarked;
