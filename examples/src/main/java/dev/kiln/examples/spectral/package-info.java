/**
 * Two uses of the library's FFT: reaction-diffusion in two dimensions, and a batch of short
 * transforms.
 */
@NullMarked
package dev.kiln.examples.spectral;

import org.jspecify.annotations.NullMarked;
