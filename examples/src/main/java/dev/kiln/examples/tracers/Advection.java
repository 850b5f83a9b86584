package dev.kiln.examples.tracers;

import dev.kiln.Buffer;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.Run;
import dev.kiln.math.Double4;

/** Moves tracers by the midpoint rule. It knows the mesh only through each cell's neighbours. */
final class Advection {
  private static final int STEPS_PER_LAUNCH = 20;

  /** Without it, rounding could pass a point on a face back and forth for ever. */
  private static final double SLACK = 1e-12;

  @Buffer private final Cell[] cells;
  @Buffer private final Double4[] before;
  @Buffer private final Double4[] after;

  /** Takes the velocity of each vertex at times 0 and 1. */
  Advection(Cell[] cells, Double4[] before, Double4[] after) {
    this.cells = cells;
    this.before = before;
    this.after = after;
  }

  /** Carries points, four numbers each, from time 0 to time 1. */
  double[] carry(Run run, double[] start, int steps) {
    Device device = run.device();
    var launcher = new AdvectionLauncher(device, this);
    int n = start.length / 4;
    Kept mesh = launcher.resident();
    try (mesh;
        DeviceArray<double[]> points = device.upload(start);
        DeviceArray<int[]> homes = device.allocate(int[].class, n)) {
      for (int from = 0; from < steps; from += STEPS_PER_LAUNCH) {
        int to = Math.min(from + STEPS_PER_LAUNCH, steps);
        launcher.advectAsync(Range.of(n), from, to, 1.0 / steps, points, homes).await();
        run.progress(to, steps);
      }
      return points.download();
    }
  }

  @Kernel
  void advect(@Index int i, int from, int to, double dt, double[] points, int[] homes) {
    Double4 point = Double4.load(points, 4 * i);
    int home = homes[i];
    for (int step = from; step < to; step++) {
      home = walk(home, point);
      Double4 middle = point.add(velocity(cells[home], point, step * dt).mul(dt / 2));
      home = walk(home, middle);
      point = point.add(velocity(cells[home], middle, (step + 0.5) * dt).mul(dt));
    }
    point.store(points, 4 * i);
    homes[i] = home;
  }

  /** Crosses the face that the point is furthest behind, until it is behind none. */
  private int walk(int start, Double4 point) {
    int cell = start;
    for (int crossed = 0; crossed < cells.length; crossed++) {
      Double4 weights = cells[cell].weights(point);
      double least = weights.minLane();
      if (least > -SLACK) {
        return cell;
      }
      int corner =
          least == weights.x() ? 0 : least == weights.y() ? 1 : least == weights.z() ? 2 : 3;
      cell = cells[cell].neighbours().get(corner);
      if (cell < 0) {
        throw new IllegalStateException("A tracer left the mesh");
      }
    }
    throw new IllegalStateException("A walk through the mesh went round in a circle");
  }

  private Double4 velocity(Cell cell, Double4 point, double time) {
    Double4 weights = cell.weights(point);
    Double4 sum = Double4.splat(0);
    for (int corner = 0; corner < 4; corner++) {
      int vertex = cell.corners().get(corner);
      sum = sum.add(before[vertex].mix(after[vertex], time).mul(weights.get(corner)));
    }
    return sum;
  }
}
