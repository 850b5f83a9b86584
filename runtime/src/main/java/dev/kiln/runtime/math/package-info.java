/**
 * The functions of {@link Math} and {@link StrictMath} as kernel code, so that no result depends on
 * a driver's library. The table of built-ins links calls to them; Java itself never runs them.
 *
 * <p>Each works on values alone and cannot fault, so it stays a C function. That rules out arrays.
 *
 * <p>{@code StrictMath} is defined by the algorithms of fdlibm 5.3. So in the double functions that
 * it uses, each constant, threshold and order of operations is fixed, even where another would be
 * as accurate. {@code Math} shares them, except where they miss its bounds or a simpler method is
 * better.
 *
 * <p>The float functions are less than one ulp from the exact result. They use no double, division
 * or square root, which some devices lack or approximate.
 *
 * <p>It also holds the arithmetic with which the runtime adapts kernels to a device that lacks
 * some.
 *
 * <p>It imports nothing of Kiln but {@link dev.kiln.KernelCode} and {@link
 * dev.kiln.math.FloatMath}.
 */
@NullMarked
package dev.kiln.runtime.math;

import org.jspecify.annotations.NullMarked;
