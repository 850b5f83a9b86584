package dev.kiln.kernels;

import dev.kiln.kernels.base.Checks;

/**
 * Several products of one shape. The matrices of product {@code i} lie {@code i} steps further on
 * in their arrays, so a step of 0 uses one factor for all.
 */
public record Batch(int count, int aStep, int bStep, int cStep) {
  /** A single product. */
  public static final Batch ONE = new Batch(1, 0, 0, 0);

  /** Checks that no number is negative. */
  public Batch {
    Checks.notNegative(count, "count");
    Checks.notNegative(aStep, "aStep");
    Checks.notNegative(bStep, "bStep");
    Checks.notNegative(cStep, "cStep");
  }
}
