package dev.kiln.examples.rays;

import dev.kiln.Buffer;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.math.Float4;
import dev.kiln.math.Int4;

/** Follows rays from the eye. A device has no recursion, so the reflections are a loop. */
final class Tracer {
  private static final int SKY = -2;
  private static final int FLOOR = -1;

  private record Hit(int what, float distance) {}

  private final Stage stage;

  /** Every item reads the same ball at the same time, which is what constant memory is for. */
  @Buffer(Buffer.Kind.CONSTANT)
  private final Ball[] balls;

  Tracer(Stage stage, Ball[] balls) {
    this.stage = stage;
    this.balls = balls;
  }

  @Kernel(math = MathMode.FAST)
  void render(@Index int x, @Index int y, int width, int height, int[] pixels) {
    Float4 sum = Float4.splat(0);
    for (int row = 0; row < Stage.SAMPLES; row++) {
      for (int col = 0; col < Stage.SAMPLES; col++) {
        float across = (x + (col + 0.5f) / Stage.SAMPLES - width / 2f) / width;
        float down = (y + (row + 0.5f) / Stage.SAMPLES - height / 2f) / width;
        Float4 ray = stage.forward().add(stage.right().mul(across)).sub(stage.up().mul(down));
        sum = sum.add(trace(stage.eye(), ray.normalize()).min(Float4.splat(1)));
      }
    }
    Int4 rgb = sum.div(Stage.SAMPLES * Stage.SAMPLES).sqrt().mul(255).add(0.5f).toInt();
    pixels[y * width + x] = rgb.x() << 16 | rgb.y() << 8 | rgb.z();
  }

  private Float4 trace(Float4 from, Float4 ray) {
    Float4 light = Float4.splat(0);
    float share = 1;
    for (int bounce = 0; bounce < Stage.BOUNCES; bounce++) {
      Hit hit = nearest(from, ray);
      if (hit.what() == SKY) {
        return light.add(sky(ray).mul(share));
      }
      Float4 point = from.add(ray.mul(hit.distance()));
      Float4 normal = new Float4(0, 1, 0, 0);
      Float4 colour = tile(point);
      float mirror = Stage.FLOOR_MIRROR;
      if (hit.what() != FLOOR) {
        Ball ball = balls[hit.what()];
        normal = point.sub(ball.centre()).normalize();
        colour = ball.colour();
        mirror = ball.mirror();
      }
      from = point.add(normal.mul(Stage.LIFT));
      ray = ray.sub(normal.mul(2 * ray.dot(normal)));

      float haze = hit.distance() * hit.distance() / (Stage.FAR * Stage.FAR);
      light = light.add(stage.horizon().mul(share * haze));
      share *= 1 - haze;
      light = light.add(shade(from, normal, ray, colour.mul(1 - mirror)).mul(share));
      share *= mirror;
    }
    return light;
  }

  private Float4 shade(Float4 point, Float4 normal, Float4 reflected, Float4 colour) {
    float facing = normal.dot(stage.sun());
    if (facing <= 0 || nearest(point, stage.sun()).what() != SKY) {
      return colour.mul(Stage.AMBIENT);
    }
    float glint = (float) Math.pow(Math.max(reflected.dot(stage.sun()), 0), 90f);
    return colour.mul(Stage.AMBIENT + facing).add(glint);
  }

  private Hit nearest(Float4 from, Float4 ray) {
    Hit best = new Hit(SKY, Stage.FAR);
    if (ray.y() < 0 && -from.y() / ray.y() < best.distance()) {
      best = new Hit(FLOOR, -from.y() / ray.y());
    }
    for (int i = 0; i < balls.length; i++) {
      Float4 toCentre = balls[i].centre().sub(from);
      float along = toCentre.dot(ray);
      float inside = balls[i].radius() * balls[i].radius() - toCentre.dot(toCentre) + along * along;
      if (inside > 0) {
        float distance = along - (float) Math.sqrt(inside);
        if (distance > 0 && distance < best.distance()) {
          best = new Hit(i, distance);
        }
      }
    }
    return best;
  }

  private Float4 sky(Float4 ray) {
    return stage.horizon().mix(stage.zenith(), Math.min(Math.max(3 * ray.y(), 0), 1));
  }

  private static Float4 tile(Float4 point) {
    Int4 square = point.floor().toInt();
    return Float4.splat(((square.x() + square.z()) & 1) == 0 ? Stage.LIGHT_TILE : Stage.DARK_TILE);
  }
}
