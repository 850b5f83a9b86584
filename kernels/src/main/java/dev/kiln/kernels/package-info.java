/**
 * Algorithms that run on any Kiln device.
 *
 * <p>Each family is one type, generic in the array type, with a factory for each element type. An
 * instance is thread-safe, and keeps its scratch memory between calls until it is closed. A method
 * takes Java arrays and waits; its {@code Async} twin takes {@link dev.kiln.DeviceArray}s, returns
 * the event of its last launch, and writes a scalar result to element 0 of an array. Arguments are
 * checked before anything runs. Matrices are row-major.
 *
 * <p>The types here check arguments. The kernels, and the choice among them, are in the packages
 * below, which import nothing from this one but its value types.
 */
@NullMarked
package dev.kiln.kernels;

import org.jspecify.annotations.NullMarked;
