/**
 * Vectors, tiles, half floats, packed data and random numbers, for kernels and for plain Java
 * alike.
 *
 * <p>Everything here is kernel code: the processor compiles it from this source, so it keeps to the
 * kernel language and computes the same on every device. The exceptions are the vectors' loads,
 * stores and four basic operations, conversions of halves and packed bytes, and the approximate
 * functions of {@link dev.kiln.math.FloatMath}, which become OpenCL's own. The vector records are
 * generated from {@code src/build/Vector.template}, and the tiles from {@code Tile.template}. A
 * tile's operations are shared among a group of threads.
 *
 * <p>It imports nothing of Kiln but that annotation.
 */
@NullMarked
package dev.kiln.math;

import org.jspecify.annotations.NullMarked;
