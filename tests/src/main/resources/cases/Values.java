package cases;

import dev.kiln.*;
import java.util.function.IntBinaryOperator;

/** Records, enums and functions as values. */
class Values {
  record Point(float x, float y) {
    Point plus(Point other) { return new Point(x + other.x, y + other.y); }
  }

  record Body(byte tag, Point at, double mass, boolean alive) {
    Body { mass = Math.abs(mass); }
  }

  enum Turn { LEFT, RIGHT, STAY }

  @Kernel static void moves(@Index int i, Point wind, Body[] bodies) {
    Body b = bodies[i];
    if (b.alive()) bodies[i] = new Body((byte) (b.tag() + 1), b.at().plus(wind), -2 * b.mass(), i % 2 == 0);
  }

  @Kernel static void turns(@Index int i, Turn[] turns, int[] out) {
    out[i] = switch (turns[i]) { case LEFT -> -1; case RIGHT -> 1; case STAY -> turns[i].ordinal(); };
  }

  private static int fold(int[] a, int from, IntBinaryOperator op) {
    int v = a[from];
    for (int k = from + 1; k < Math.min(from + 4, a.length); k++) v = op.applyAsInt(v, a[k]);
    return v;
  }

  @Kernel static void lambdas(@Index int i, int[] a, int[] out) {
    out[i] = fold(a, i, Math::max) - fold(a, i, (p, q) -> p * i + q);
  }

  @Kernel @Reduce(Reduce.Op.SUM) static long total(@Index int i, int[] a) { return a[i]; }
}
