/**
 * Images: their life on a device, their pixels in Java, and their conversion to and from AWT's.
 * Only {@code Rasters} and {@code RasterRows} touch {@code java.desktop}. Imports devices, memory
 * and what those import.
 */
@NullMarked
package dev.kiln.runtime.image;

import org.jspecify.annotations.NullMarked;
