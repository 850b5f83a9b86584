/**
 * Random fills. A value depends only on its seed and its number, and is made with exact operations,
 * so one form serves every device and gives the same bits on each.
 *
 * <p>It imports Kiln's API, {@code base} and {@code math}.
 */
@NullMarked
package dev.kiln.kernels.random;

import org.jspecify.annotations.NullMarked;
