package dev.kiln.examples.tracers;

import static java.lang.Math.PI;
import static java.lang.Math.cos;
import static java.lang.Math.sin;

import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.paint.Canvas;
import dev.kiln.examples.paint.Palette;
import dev.kiln.math.Double4;
import java.io.IOException;
import java.util.Arrays;

/** A striped sheet of tracers, seen from above after one set of eddies has turned into another. */
@About(
    name = "tracers",
    summary = "Walks through a tetrahedral mesh, in double",
    unit = "tracers",
    small = 500,
    normal = 400_000,
    most = 1 << 28)
public final class Tracers implements Example {
  private static final int STEPS = 200;
  private static final int PIXELS = 640;

  @Override
  public void run(Run run) throws IOException {
    Double4[] vertices = Lattice.vertices();
    Cell[] cells = Mesh.cells(vertices, Lattice.tetrahedra());
    Double4[] before =
        Arrays.stream(vertices)
            .map(p -> eddies(p, 1, 1).mul(2.2).add(eddies(p, 3, 2).mul(0.5)))
            .toArray(Double4[]::new);
    Double4[] after =
        Arrays.stream(vertices)
            .map(p -> eddies(p, 2, 3).mul(1.3).add(eddies(p, 4, 3).mul(0.25)))
            .toArray(Double4[]::new);

    int n = run.size();
    int side = (int) Math.ceil(Math.sqrt(n));
    double[] start = new double[4 * n];
    for (int i = 0; i < n; i++) {
      int row = i / side;
      int column = i % side;
      // Straight rows would open into gaps where the flow stretches them.
      double x = column + 0.01 + row * 0.618034 % 0.98;
      double y = row + 0.01 + column * 0.618034 % 0.98;
      new Double4(x / side, y / side, 0.4, 1).store(start, 4 * i);
    }
    run.say(n + " tracers, " + cells.length + " tetrahedra, " + STEPS + " steps");

    var advection = new Advection(cells, before, after);
    double[] points = run.time("Kiln, with copies", () -> advection.carry(run, start, STEPS));
    double[] expected =
        run.time("Parallel Java, with no walk", () -> Lattice.carry(start, before, after, STEPS));
    run.check().close("positions", points, expected, 1e-8);

    var canvas = new Canvas(PIXELS, PIXELS, (x, y) -> 0x0A0C1C);
    double radius = Math.max(1.3, 1.5 * PIXELS / side);
    for (int i = 0; i < 4 * n; i += 4) {
      double stripe = 0.22 * Math.pow(sin(14 * PI * start[i + 1]), 8);
      int colour = Palette.mix(Palette.DUSK.at(start[i + 1]), 0x0A0C1C, stripe);
      canvas.dot(points[i] * PIXELS, points[i + 1] * PIXELS, radius, colour, 0.7);
    }
    run.save("tracers.png", canvas.image());
  }

  /** A grid of eddies that rise and sink a little, and never cross the cube's walls. */
  private static Double4 eddies(Double4 p, int across, int down) {
    double x = across * PI * p.x();
    double y = down * PI * p.y();
    double speed = 2.0 / (across + down);
    return new Double4(
        speed * down * sin(x) * cos(y),
        -speed * across * cos(x) * sin(y),
        0.3 * sin(PI * p.z()) * sin(x) * sin(y),
        0);
  }
}
