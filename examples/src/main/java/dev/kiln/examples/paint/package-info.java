/**
 * Turns results into pictures, in plain Java and outside the timed work. It imports nothing else of
 * this module.
 */
@NullMarked
package dev.kiln.examples.paint;

import org.jspecify.annotations.NullMarked;
