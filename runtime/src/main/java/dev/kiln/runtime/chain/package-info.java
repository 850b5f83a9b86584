/**
 * Runs the kernels that were made for one call's lambdas: chains, and launches that take functions.
 * What the lambdas capture becomes the arguments of an ordinary launch. Imports {@code launch} and
 * the layers before it.
 */
@NullMarked
package dev.kiln.runtime.chain;

import org.jspecify.annotations.NullMarked;
