/**
 * The kernels behind {@link dev.kiln.kernels.Reduction}. They are plain reducing kernels, for which
 * the compiler has a form for each kind of device.
 *
 * <p>It imports the base package.
 */
@NullMarked
package dev.kiln.kernels.reduce;

import org.jspecify.annotations.NullMarked;
