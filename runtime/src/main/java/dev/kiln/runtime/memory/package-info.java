/**
 * Device arrays, kept arrays and the copies between host and device. Each innermost Java array has
 * at most one current place on a device. Imports objects, ordering and what that imports.
 */
@NullMarked
package dev.kiln.runtime.memory;

import org.jspecify.annotations.NullMarked;
