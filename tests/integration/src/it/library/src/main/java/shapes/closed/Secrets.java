package shapes.closed;

import dev.kiln.KernelCode;

/** Its package is not open, so on the module path other modules' kernels cannot read its table. */
@KernelCode
public final class Secrets {
  private static final int[] TABLE = {42};

  private Secrets() {}

  public static int get(int i) {
    return TABLE[i];
  }
}
