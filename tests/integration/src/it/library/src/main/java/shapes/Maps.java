package shapes;

import dev.kiln.*;
import java.util.function.IntUnaryOperator;

public final class Maps {
  public static final IntUnaryOperator DOUBLED = value -> 2 * value;

  private Maps() {}

  @Kernel
  static void map(@Index int i, IntUnaryOperator function, int[] values) {
    values[i] = function.applyAsInt(values[i]);
  }
}
