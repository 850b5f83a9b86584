/**
 * Kinds of particle that chase and flee each other at short range. {@code Swarm} is the part that
 * uses Kiln.
 */
@NullMarked
package dev.kiln.examples.particles;

import org.jspecify.annotations.NullMarked;
