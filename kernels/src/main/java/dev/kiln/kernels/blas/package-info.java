/**
 * The kernels behind {@link dev.kiln.kernels.Blas}, but for gemm, each with the host code that
 * shapes its launches.
 *
 * <p>Arguments arrive checked, as {@link dev.kiln.kernels.blas.Vector}s and {@link
 * dev.kiln.kernels.blas.Matrix}es. No kernel adds with atomics, so a call gives the same bits each
 * time.
 *
 * <p>It imports the base package, {@code gemm} and the layouts.
 */
@NullMarked
package dev.kiln.kernels.blas;

import org.jspecify.annotations.NullMarked;
