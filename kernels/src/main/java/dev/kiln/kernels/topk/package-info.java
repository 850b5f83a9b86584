/**
 * The kernels behind {@link dev.kiln.kernels.TopK}.
 *
 * <p>Elements are ordered by value and then by index, so no two are equal and the result does not
 * depend on how the work is cut. Every launch maps lists of indexes to shorter ones, and looks the
 * values up in the input.
 *
 * <p>It imports the base package.
 */
@NullMarked
package dev.kiln.kernels.topk;

import org.jspecify.annotations.NullMarked;
