/**
 * Lloyd's k-means on several devices at once. {@code Share} and {@code Lloyd} are the parts that
 * use Kiln.
 */
@NullMarked
package dev.kiln.examples.kmeans;

import org.jspecify.annotations.NullMarked;
