/**
 * The kernels behind {@link dev.kiln.kernels.Histogram}, and for each element type the map from a
 * value to its bin.
 *
 * <p>It imports the base package.
 */
@NullMarked
package dev.kiln.kernels.histogram;

import org.jspecify.annotations.NullMarked;
