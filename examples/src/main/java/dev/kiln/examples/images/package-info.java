/** Two filters on device images, which kernels read through samplers. */
@NullMarked
package dev.kiln.examples.images;

import org.jspecify.annotations.NullMarked;
