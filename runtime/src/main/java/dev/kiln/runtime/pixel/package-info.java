/**
 * Converts an image's channels to floats and back, exactly as OpenCL does. The API and the Java
 * form of an image share it, so it imports nothing of Kiln's.
 */
@NullMarked
package dev.kiln.runtime.pixel;

import org.jspecify.annotations.NullMarked;
