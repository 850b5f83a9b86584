/**
 * Turns the host's objects into the numbers and arrays that a kernel takes, and writes back what it
 * changed. Nothing here touches a device. Imports layouts.
 */
@NullMarked
package dev.kiln.runtime.objects;

import org.jspecify.annotations.NullMarked;
