package shapes;

import dev.kiln.KernelCode;

@KernelCode
public final class Weights {
  private static final int[] TABLE = {2, 3, 5, 7};

  public record Pair(int low, int high) {}

  private Weights() {}

  public static int weigh(Pair pair, int i) {
    return pair.low() + TABLE[i] * pair.high();
  }
}
