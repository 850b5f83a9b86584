/**
 * Kiln's API: the annotations that mark kernels, and the devices, memory and events that launchers
 * work with.
 *
 * <p>Only Kiln implements the interfaces here, so later versions may add methods to them. All of
 * them are thread-safe. Waits ignore interrupts and keep the thread's interrupt status. It reaches
 * the runtime only through {@link dev.kiln.KilnProvider}.
 */
@NullMarked
package dev.kiln;

import org.jspecify.annotations.NullMarked;
