/**
 * Elementary functions that kernels of several families call. They use only operations that are
 * exact on every device, so their bits are the same everywhere.
 *
 * <p>It imports only Kiln's API.
 */
@NullMarked
package dev.kiln.kernels.math;

import org.jspecify.annotations.NullMarked;
