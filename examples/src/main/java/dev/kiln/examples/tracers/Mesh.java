package dev.kiln.examples.tracers;

import dev.kiln.math.Double4;
import dev.kiln.math.Int4;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;

/** Builds the cells of any tetrahedral mesh from its vertices and the corners of each cell. */
final class Mesh {
  private Mesh() {}

  static Cell[] cells(Double4[] vertices, List<Int4> corners) {
    int[] neighbours = new int[4 * corners.size()];
    Arrays.fill(neighbours, -1);
    var unmatched = new HashMap<List<Integer>, Integer>();
    for (int face = 0; face < neighbours.length; face++) {
      Int4 cell = corners.get(face / 4);
      int opposite = face % 4;
      List<Integer> key =
          IntStream.range(0, 4).filter(c -> c != opposite).map(cell::get).sorted().boxed().toList();
      Integer twin = unmatched.putIfAbsent(key, face);
      if (twin != null) {
        neighbours[face] = twin / 4;
        neighbours[twin] = face / 4;
      }
    }
    Cell[] cells = new Cell[corners.size()];
    for (int i = 0; i < cells.length; i++) {
      Int4 c = corners.get(i);
      cells[i] =
          new Cell(
              plane(vertices, c, 0),
              plane(vertices, c, 1),
              plane(vertices, c, 2),
              plane(vertices, c, 3),
              c,
              Int4.load(neighbours, 4 * i));
    }
    return cells;
  }

  /** The linear function that is 1 at a corner and 0 at the other three. */
  private static Double4 plane(Double4[] vertices, Int4 corners, int corner) {
    Double4 a = vertices[corners.get((corner + 1) % 4)];
    Double4 b = vertices[corners.get((corner + 2) % 4)];
    Double4 c = vertices[corners.get((corner + 3) % 4)];
    Double4 normal = b.sub(a).cross(c.sub(a));
    Double4 plane = normal.with(3, -normal.dot(a));
    return plane.div(plane.dot(vertices[corners.get(corner)]));
  }
}
