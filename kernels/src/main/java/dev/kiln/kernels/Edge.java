package dev.kiln.kernels;

import dev.kiln.KernelCode;

/** What a {@link Convolution} reads outside its image, shown for a row {@code a b c d}. */
@KernelCode
public enum Edge {
  /** {@code 0 0 | a b c d | 0 0}. */
  ZERO,
  /** {@code a a | a b c d | d d}. */
  CLAMP,
  /** {@code b a | a b c d | d c}. */
  REFLECT,
  /** {@code c b | a b c d | c b}. */
  MIRROR,
  /** {@code c d | a b c d | a b}. */
  WRAP
}
