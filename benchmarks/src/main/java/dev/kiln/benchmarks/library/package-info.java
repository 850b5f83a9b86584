/**
 * The jobs of the kernels library, and NVIDIA's libraries on the same jobs. Each job checks its
 * result before it is timed.
 *
 * <p>It imports the library and the measuring tools.
 */
@NullMarked
package dev.kiln.benchmarks.library;

import org.jspecify.annotations.NullMarked;
