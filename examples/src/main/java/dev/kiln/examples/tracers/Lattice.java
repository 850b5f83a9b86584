package dev.kiln.examples.tracers;

import dev.kiln.examples.harness.Plain;
import dev.kiln.math.Double4;
import dev.kiln.math.Int4;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The unit cube, cut into small cubes of six tetrahedra each. Because it is regular, plain Java can
 * find a point's tetrahedron by arithmetic, which checks the kernel's walk and is less work.
 */
final class Lattice {
  private static final int CUBES = 24;
  private static final int[] STRIDE = {1, CUBES + 1, (CUBES + 1) * (CUBES + 1)};

  private Lattice() {}

  static Double4[] vertices() {
    Double4[] vertices = new Double4[STRIDE[2] * STRIDE[1]];
    Arrays.setAll(
        vertices,
        v ->
            new Int4(v % STRIDE[1], v / STRIDE[1] % STRIDE[1], v / STRIDE[2], CUBES)
                .toDouble()
                .div(CUBES));
    return vertices;
  }

  /** Each path along three edges from a cube's first corner to its last spans a tetrahedron. */
  static List<Int4> tetrahedra() {
    var corners = new ArrayList<Int4>();
    for (int cube = 0; cube < CUBES * CUBES * CUBES; cube++) {
      int first =
          cube % CUBES + cube / CUBES % CUBES * STRIDE[1] + cube / CUBES / CUBES * STRIDE[2];
      for (int a : STRIDE) {
        for (int b : STRIDE) {
          if (a != b) {
            corners.add(new Int4(0, a, a + b, 1 + STRIDE[1] + STRIDE[2]).add(first));
          }
        }
      }
    }
    return corners;
  }

  static double[] carry(double[] start, Double4[] before, Double4[] after, int steps) {
    double[] frames = new double[8 * before.length];
    for (int v = 0; v < before.length; v++) {
      before[v].store(frames, 8 * v);
      after[v].sub(before[v]).store(frames, 8 * v + 4);
    }
    double[] points = start.clone();
    Plain.parallelFor(
        start.length / 4,
        i -> {
          double[] p = Arrays.copyOfRange(start, 4 * i, 4 * i + 3);
          double[] middle = new double[3];
          for (int step = 0; step < steps; step++) {
            System.arraycopy(p, 0, middle, 0, 3);
            addVelocity(frames, p, (double) step / steps, 0.5 / steps, middle);
            addVelocity(frames, middle, (step + 0.5) / steps, 1.0 / steps, p);
          }
          System.arraycopy(p, 0, points, 4 * i, 3);
        });
    return points;
  }

  /** The order of the point's three coordinates within its cube names the path to follow. */
  private static void addVelocity(
      double[] frames, double[] p, double time, double dt, double[] sum) {
    int i = (int) (p[0] * CUBES);
    int j = (int) (p[1] * CUBES);
    int k = (int) (p[2] * CUBES);
    double x = p[0] * CUBES - i;
    double y = p[1] * CUBES - j;
    double z = p[2] * CUBES - k;
    int most = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
    int least = z <= y && z <= x ? 2 : y <= x ? 1 : 0;
    double high = most == 0 ? x : most == 1 ? y : z;
    double low = least == 0 ? x : least == 1 ? y : z;
    double mid = x + y + z - high - low;
    int first = i + j * STRIDE[1] + k * STRIDE[2];
    int last = first + 1 + STRIDE[1] + STRIDE[2];
    addVertex(frames, first, time, dt * (1 - high), sum);
    addVertex(frames, first + STRIDE[most], time, dt * (high - mid), sum);
    addVertex(frames, last - STRIDE[least], time, dt * (mid - low), sum);
    addVertex(frames, last, time, dt * low, sum);
  }

  private static void addVertex(
      double[] frames, int vertex, double time, double weight, double[] sum) {
    for (int axis = 0; axis < 3; axis++) {
      sum[axis] += weight * (frames[8 * vertex + axis] + time * frames[8 * vertex + 4 + axis]);
    }
  }
}
