/**
 * The complex FFT.
 *
 * <p>An axis is transformed in one or more {@link dev.kiln.kernels.fft.Pass}es through memory, each
 * a step of Stockham's algorithm with a radix of up to several thousand. A GPU runs a pass as
 * {@link dev.kiln.kernels.fft.Tile}s in registers, and a CPU as chunks in its cache. A length with
 * a large prime factor becomes a convolution of a better length. Kernels compute their own roots of
 * unity, so there are no tables. They transform only forwards: an inverse conjugates what it loads
 * and stores.
 *
 * <p>It imports Kiln's API, {@code base}, {@code math} and the library's value types.
 */
@NullMarked
package dev.kiln.kernels.fft;

import org.jspecify.annotations.NullMarked;
