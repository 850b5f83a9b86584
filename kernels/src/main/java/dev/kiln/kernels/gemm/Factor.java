package dev.kiln.kernels.gemm;

import dev.kiln.KernelCode;

/**
 * One of the two factors as a kernel sees it. A line is a row of the left one, or a column of the
 * right one, and runs through the depth of the product.
 *
 * @param lines their number
 */
@KernelCode
record Factor(int lines, int leading) {}
