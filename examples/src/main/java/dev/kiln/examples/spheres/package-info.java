/**
 * A column of spheres that collapses in a tank. {@code Collisions} and {@code BitonicSort} are the
 * parts that use Kiln.
 */
@NullMarked
package dev.kiln.examples.spheres;

import org.jspecify.annotations.NullMarked;
