/**
 * Finds the devices and puts each together. It is the only package above the back ends that names
 * them. Imports those, memory and what that imports.
 */
@NullMarked
package dev.kiln.runtime.device;

import org.jspecify.annotations.NullMarked;
