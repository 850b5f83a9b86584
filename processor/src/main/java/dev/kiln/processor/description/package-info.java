/**
 * Writes what the runtime needs to launch a class's kernels, in the format of {@code
 * docs/formats.md}. Imports the plan, the printed source and hand-written kernels.
 */
@NullMarked
package dev.kiln.processor.description;

import org.jspecify.annotations.NullMarked;
