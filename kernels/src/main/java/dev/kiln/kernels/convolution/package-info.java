/**
 * Convolution by direct sums. The kernels correlate; a convolution reads its filter backwards. Both
 * forms copy a block of the image with the edge rule applied, so their inner loops have no tests,
 * and take a filter of any size in blocks.
 *
 * <p>It imports Kiln's API, {@code base}, the matrix arguments of {@code blas} and the library's
 * value types.
 */
@NullMarked
package dev.kiln.kernels.convolution;

import org.jspecify.annotations.NullMarked;
