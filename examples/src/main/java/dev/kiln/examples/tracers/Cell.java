package dev.kiln.examples.tracers;

import dev.kiln.math.Double4;
import dev.kiln.math.Int4;

/**
 * A tetrahedron. Points are {@code (x, y, z, 1)}, so a dot product with a plane gives a point's
 * barycentric weight for that corner.
 *
 * @param neighbours for each corner, the cell across the opposite face, or -1 at a wall
 */
record Cell(
    Double4 plane0, Double4 plane1, Double4 plane2, Double4 plane3, Int4 corners, Int4 neighbours) {
  /** All four are at least 0 for a point inside. */
  Double4 weights(Double4 point) {
    return new Double4(plane0.dot(point), plane1.dot(point), plane2.dot(point), plane3.dot(point));
  }
}
