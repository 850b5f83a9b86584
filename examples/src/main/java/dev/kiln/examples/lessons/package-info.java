/**
 * Short programs with one idea each. A lesson is one file: its kernels, their launch, and a check
 * in plain Java that does not call them. No lesson imports another.
 */
@NullMarked
package dev.kiln.examples.lessons;

import org.jspecify.annotations.NullMarked;
