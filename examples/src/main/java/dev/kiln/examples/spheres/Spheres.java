package dev.kiln.examples.spheres;

import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.paint.Canvas;
import dev.kiln.examples.paint.Palette;
import dev.kiln.math.Float4;
import dev.kiln.math.Int4;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A column of spheres stands at one end of a tank, falls, and splashes up the far wall. */
@About(
    name = "spheres",
    summary = "Collisions on a hashed grid, with a bitonic sort",
    unit = "spheres",
    small = 600,
    normal = 16_000,
    most = 1 << 22)
public final class Spheres implements Example {
  private static final int WIDTH = 640;
  private static final int HEIGHT = 480;

  @Override
  public void run(Run run) throws IOException {
    int n = run.size();
    int side = (int) Math.ceil(Math.cbrt(n / 2.0));
    var tank = new Tank(new Float4(3.4f * side, 2.6f * side, 1.1f * side, 0), 0.011f / side);
    var random = new SplittableRandom(1);
    Sphere[] start = new Sphere[n];
    for (int i = 0; i < n; i++) {
      Float4 place = new Int4(i % side, i / side / side, i / side % side, 0).toFloat().mul(1.08f);
      Float4 nudge = new Float4(random.nextFloat(0.08f), 0, random.nextFloat(0.08f), 0);
      start[i] = new Sphere(place.add(nudge), Float4.splat(0));
    }
    int frames = Math.min(40, Math.max(n / 200, 1));
    int steps = 3 * side / 2;
    run.say(n + " spheres, " + frames * steps + " steps");

    List<Sphere[]> film =
        run.time("Kiln, with copies", () -> Collisions.simulate(run, start, tank, frames, steps));
    List<Sphere[]> expected =
        run.time(
            "Parallel Java",
            () -> new PlainCollisions(tank, n).simulate(run, start, frames, steps));
    run.check().same("spheres of every frame", film, expected);

    List<BufferedImage> pictures = film.parallelStream().map(frame -> draw(frame, tank)).toList();
    run.save("spheres.gif", pictures);
    run.save("spheres.png", pictures.get(frames * 3 / 5));
  }

  /** Paints from back to front, in colours that tell each sphere's height at the start. */
  private static BufferedImage draw(Sphere[] spheres, Tank tank) {
    var right = new Float4(0.940f, 0, 0.342f, 0);
    var up = new Float4(-0.117f, 0.940f, 0.321f, 0);
    Float4 away = right.cross(up);
    double scale = WIDTH / (1.15 * (tank.corner().x() + 1));
    var canvas = new Canvas(WIDTH, HEIGHT, (x, y) -> 0x0A0C1C);
    IntStream.range(0, spheres.length)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -spheres[i].position().dot(away)))
        .forEachOrdered(
            i -> {
              Float4 place =
                  spheres[i].position().sub(tank.corner().mul(new Float4(0.5f, 0.42f, 0.5f, 0)));
              int colour = Palette.DUSK.at(0.12 + 0.74 * i / spheres.length);
              canvas.ball(
                  WIDTH / 2.0 + scale * place.dot(right),
                  HEIGHT / 2.0 - scale * place.dot(up),
                  0.55 * scale,
                  colour);
            });
    return canvas.image();
  }
}
