package dev.kiln.examples.rays;

import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.paint.Canvas;
import dev.kiln.math.Double4;
import dev.kiln.math.Float4;
import java.io.IOException;
import java.util.stream.IntStream;

/** A spiral of coloured balls round a mirrored one. */
@About(
    name = "ray-tracer",
    summary = "Float4, shadows and reflections",
    unit = "pixels across",
    small = 64,
    normal = 1200,
    most = 32_000)
public final class RayTracer implements Example {
  @Override
  public void run(Run run) throws IOException {
    int width = run.size();
    int height = (3 * width + 3) / 4;
    Stage stage = stage();
    Ball[] balls = balls();
    int[] pixels = new int[width * height];
    run.say(width + " x " + height + " pixels, " + balls.length + " balls");

    var launcher = new TracerLauncher(run.device(), new Tracer(stage, balls));
    run.time(
        "Kiln, with copies", () -> launcher.render(Range.of(width, height), width, height, pixels));
    int[] expected =
        run.time(
            "Parallel Java, in double", () -> new PlainTracer(stage, balls).render(width, height));

    // A ray that grazes an edge can hit in float and miss in double.
    long differing =
        IntStream.range(0, pixels.length).filter(i -> differ(pixels[i], expected[i])).count();
    run.check()
        .atMost(
            "pixels that differ by over 2 levels", (double) differing, 1 + 0.005 * pixels.length);
    run.save("ray-tracer.png", new Canvas(width, height, (x, y) -> pixels[y * width + x]).image());
  }

  private static Stage stage() {
    var eye = new Float4(1.5f, 3.1f, -9.5f, 0);
    Float4 forward = new Float4(0, 0.9f, 0, 0).sub(eye).normalize();
    Float4 right = new Float4(0, 1, 0, 0).cross(forward).normalize();
    Float4 sun = new Float4(-0.75f, 0.55f, -0.2f, 0).normalize();
    return new Stage(
        eye,
        forward.mul(1.15f),
        right,
        forward.cross(right),
        sun,
        new Float4(0.95f, 0.72f, 0.52f, 0),
        new Float4(0.10f, 0.24f, 0.62f, 0));
  }

  private static Ball[] balls() {
    Ball[] balls = new Ball[48];
    balls[0] = new Ball(new Float4(0, 1.6f, 0, 0), 1.6f, new Float4(0.3f, 0.3f, 0.35f, 0), 0.85f);
    for (int i = 1; i < balls.length; i++) {
      double angle = 2.39996 * i;
      double reach = 0.86 * Math.sqrt(i + 5);
      float radius = 0.26f + 0.07f * (i * 7 % 5);
      var centre = new Double4(reach * Math.cos(angle), radius, reach * Math.sin(angle), 0);
      Float4 colour =
          new Double4(Math.cos(angle), Math.cos(angle - 2.1), Math.cos(angle + 2.1), -1)
              .toFloat()
              .add(1)
              .mul(0.5f);
      balls[i] = new Ball(centre.toFloat(), radius, colour.mul(colour), i % 4 == 0 ? 0.5f : 0.12f);
    }
    return balls;
  }

  private static boolean differ(int a, int b) {
    return IntStream.of(0, 8, 16).anyMatch(s -> Math.abs((a >> s & 255) - (b >> s & 255)) > 2);
  }
}
