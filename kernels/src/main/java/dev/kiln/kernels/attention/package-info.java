/**
 * Attention by tiles.
 *
 * <p>It imports Kiln's API, {@code base} and the library's value types.
 */
@NullMarked
package dev.kiln.kernels.attention;

import org.jspecify.annotations.NullMarked;
