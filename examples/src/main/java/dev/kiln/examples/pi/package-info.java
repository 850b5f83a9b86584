/** Estimates pi from random points. {@code Twister} is the part that uses Kiln. */
@NullMarked
package dev.kiln.examples.pi;

import org.jspecify.annotations.NullMarked;
