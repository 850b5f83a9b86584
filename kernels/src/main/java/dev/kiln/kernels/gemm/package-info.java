/**
 * The product of dense matrices. A GPU gets tiles in local memory and registers, in a shape chosen
 * for the device and the product; a CPU gets a block for each item.
 *
 * <p>It imports Kiln's API, {@code base} and the library's value types.
 */
@NullMarked
package dev.kiln.kernels.gemm;

import org.jspecify.annotations.NullMarked;
