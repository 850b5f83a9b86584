package library;

import dev.kiln.*;

/** Only some of this class is kernel code. */
public class Marked {
  @Buffer private final int[] offsets = {5, 6};
  private int bias = 9;

  @KernelCode public static int twice(int v) { return half(v) * 4; }

  private static int half(int v) { return v / 2; }

  @KernelCode protected int biased(int v) { return hook(v) + bias + offsets[v & 1]; }

  @KernelCode protected int hook(int v) { return v; }

  public static String notForTheDevice() { return "host" + System.nanoTime(); }
}
