/**
 * Images: their life on a device, and their sampling in Java, which gives what OpenCL's rules give.
 * Imports devices, memory and what those import.
 */
@NullMarked
package dev.kiln.runtime.image;

import org.jspecify.annotations.NullMarked;
