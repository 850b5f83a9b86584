/**
 * Orders the operations of a device by their conflicts, and carries faults from an operation to
 * those that use its results. An operation only ever waits for ones that were registered before it,
 * or for a user event, so there is no deadlock of Kiln's making. Imports profiles, the back-end
 * interface and layouts.
 */
@NullMarked
package dev.kiln.runtime.order;

import org.jspecify.annotations.NullMarked;
