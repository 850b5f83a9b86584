/**
 * Finds the devices and puts each together. It is the only package that names the back ends.
 * Imports those, memory and ordering.
 */
@NullMarked
package dev.kiln.runtime.device;

import org.jspecify.annotations.NullMarked;
