/**
 * What Java arrays held when they were last copied to or from a device. That tells the device's
 * writes from the host's, so a copy back changes only the former. Imports the back ends' interface
 * and what that imports.
 */
@NullMarked
package dev.kiln.runtime.baseline;

import org.jspecify.annotations.NullMarked;
