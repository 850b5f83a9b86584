/** Solves Poisson's equation by conjugate gradients. {@code Solver} is the part that uses Kiln. */
@NullMarked
package dev.kiln.examples.poisson;

import org.jspecify.annotations.NullMarked;
