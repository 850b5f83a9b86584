/**
 * Finds the OpenCL C that a kernel names, and checks its parameters against the Java method. It
 * reports plain mistakes only, and leaves the rest to the driver. Imports the model, and the
 * compiler's source text and description.
 */
@NullMarked
package dev.kiln.processor.handwritten;

import org.jspecify.annotations.NullMarked;
