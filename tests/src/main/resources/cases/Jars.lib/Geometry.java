package library;

import dev.kiln.*;
import java.util.function.IntUnaryOperator;

/** Kernel code of every kind, in a jar. */
@KernelCode
public final class Geometry {
  public static final int SIDES = 4;
  private static final int[] PRIMES = {2, 3, 5, 7};
  private static final float DIAGONAL = (float) Math.sqrt(2);

  @KernelCode
  public record Vector(float x, float y) {
    public Vector { x = Math.abs(x); }

    public Vector scaled(float by) { return new Vector(x * by, y * by * DIAGONAL); }
  }

  @KernelCode
  public enum Axis {
    X(10), Y(20);

    private final int code;

    Axis(int code) { this.code = code; }

    public float of(Vector v) { return code + (this == X ? v.x() : v.y()); }
  }

  public static int prime(int at) { return PRIMES[at]; }

  public static int sum(int[] values, int count, IntUnaryOperator f) {
    int sum = 0;
    for (int k = 0; k < count; k++) sum += f.applyAsInt(values[k]);
    return Marked.twice(sum);
  }

  public static int neighbour(WorkItem item, int[] shared, int v) {
    shared[item.localId(0)] = v;
    item.barrier();
    return shared[item.localId(0) ^ 1];
  }
}
