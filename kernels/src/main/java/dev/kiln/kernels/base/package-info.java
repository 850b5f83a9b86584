/**
 * What every family of algorithms shares: element types, scratch memory, calls on Java arrays and
 * argument checks.
 *
 * <p>Scratch memory is reached only inside {@link dev.kiln.kernels.base.Context#enqueue}, so the
 * launches of two calls never interleave on it. The runtime orders them from there, on any queue.
 *
 * <p>It imports only Kiln's API.
 */
@NullMarked
package dev.kiln.kernels.base;

import org.jspecify.annotations.NullMarked;
