/**
 * What generated launchers call. It is not for users, but launchers in old jars link to it, so
 * nothing here may change. It imports the API, and {@link dev.kiln.spi.Kernels#of} calls the
 * implementation.
 */
@NullMarked
package dev.kiln.spi;

import org.jspecify.annotations.NullMarked;
