/**
 * Writes what the runtime needs to launch a class's kernels, in the format of {@code
 * docs/formats.md}. Imports the plan and the printed source.
 */
@NullMarked
package dev.kiln.processor.description;

import org.jspecify.annotations.NullMarked;
