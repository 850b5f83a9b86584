/**
 * Hand-written OpenCL C through plain JOCL: the baseline. It imports nothing of Kiln's runtime, so
 * that no cost of Kiln hides in it.
 */
@NullMarked
package dev.kiln.benchmarks.opencl;

import org.jspecify.annotations.NullMarked;
