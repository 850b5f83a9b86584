package dev.kiln.examples.rays;

import dev.kiln.math.Float4;
import java.util.Arrays;

/** The textbook form, to check against: recursive, in double, with a vector type of its own. */
final class PlainTracer {
  private record Vec(double x, double y, double z) {
    Vec(Float4 v) {
      this(v.x(), v.y(), v.z());
    }

    Vec plus(Vec v, double times) {
      return new Vec(x + times * v.x, y + times * v.y, z + times * v.z);
    }

    double dot(Vec v) {
      return x * v.x + y * v.y + z * v.z;
    }

    Vec unit() {
      return BLACK.plus(this, 1 / Math.sqrt(dot(this)));
    }
  }

  private static final Vec BLACK = new Vec(0, 0, 0);
  private static final Vec WHITE = new Vec(1, 1, 1);

  private final Stage stage;
  private final Ball[] balls;

  PlainTracer(Stage stage, Ball[] balls) {
    this.stage = stage;
    this.balls = balls;
  }

  int[] render(int width, int height) {
    int[] pixels = new int[width * height];
    Arrays.parallelSetAll(
        pixels, i -> pixel(i % width - width / 2.0, height / 2.0 - Math.floorDiv(i, width), width));
    return pixels;
  }

  private int pixel(double x, double y, int width) {
    int n = Stage.SAMPLES;
    Vec mean = BLACK;
    for (int s = 0; s < n * n; s++) {
      Vec ray =
          new Vec(stage.forward())
              .plus(new Vec(stage.right()), (x + (s % n + 0.5) / n) / width)
              .plus(new Vec(stage.up()), (y - (Math.floorDiv(s, n) + 0.5) / n) / width);
      Vec c = light(new Vec(stage.eye()), ray.unit(), Stage.BOUNCES);
      mean =
          mean.plus(new Vec(Math.min(c.x, 1), Math.min(c.y, 1), Math.min(c.z, 1)), 1.0 / (n * n));
    }
    return level(mean.x) << 16 | level(mean.y) << 8 | level(mean.z);
  }

  private Vec light(Vec from, Vec ray, int bounces) {
    if (bounces == 0) {
      return BLACK;
    }
    double t = ray.y < 0 ? Math.min(-from.y / ray.y, Stage.FAR) : Stage.FAR;
    Ball struck = null;
    for (Ball ball : balls) {
      double d = distance(ball, from, ray);
      if (d < t) {
        t = d;
        struck = ball;
      }
    }
    Vec horizon = new Vec(stage.horizon());
    if (t == Stage.FAR) {
      return blend(horizon, new Vec(stage.zenith()), Math.min(Math.max(3 * ray.y, 0), 1));
    }
    Vec point = from.plus(ray, t);
    boolean even = (Math.floor(point.x) + Math.floor(point.z)) % 2 == 0;
    Vec colour =
        struck != null
            ? new Vec(struck.colour())
            : BLACK.plus(WHITE, even ? Stage.LIGHT_TILE : Stage.DARK_TILE);
    Vec normal =
        struck != null ? point.plus(new Vec(struck.centre()), -1).unit() : new Vec(0, 1, 0);
    double mirror = struck != null ? struck.mirror() : Stage.FLOOR_MIRROR;
    Vec above = point.plus(normal, Stage.LIFT);
    Vec reflected = ray.plus(normal, -2 * ray.dot(normal));
    Vec sun = new Vec(stage.sun());
    boolean lit = normal.dot(sun) > 0 && !shadowed(above, sun);
    Vec matte = BLACK.plus(colour, Stage.AMBIENT + (lit ? normal.dot(sun) : 0));
    Vec surface =
        blend(matte, light(above, reflected, bounces - 1), mirror)
            .plus(WHITE, lit ? Math.pow(Math.max(reflected.dot(sun), 0), 90) : 0);
    return blend(surface, horizon, t * t / Stage.FAR / Stage.FAR);
  }

  private boolean shadowed(Vec point, Vec sun) {
    for (Ball ball : balls) {
      if (distance(ball, point, sun) < Stage.FAR) {
        return true;
      }
    }
    return false;
  }

  private static double distance(Ball ball, Vec from, Vec ray) {
    Vec offset = from.plus(new Vec(ball.centre()), -1);
    double b = offset.dot(ray);
    double discriminant = b * b - offset.dot(offset) + ball.radius() * ball.radius();
    double t = discriminant > 0 ? -b - Math.sqrt(discriminant) : 0;
    return t > 0 ? t : Double.POSITIVE_INFINITY;
  }

  private static Vec blend(Vec from, Vec to, double share) {
    return from.plus(to.plus(from, -1), share);
  }

  private static int level(double light) {
    return (int) Math.round(255 * Math.sqrt(light));
  }
}
