package dev.kiln.compiler.adapt;

/** What a kernel can need of a device, and Kiln can do without. */
public enum Feature {
  /** Floats that are not flushed to zero below the least normal one. */
  SUBNORMALS,
  /** Correctly rounded quotients and roots of floats. */
  DIVISION,
  DOUBLES,
  ATOMICS64,
  /** Subgroups that reach different exchanges. */
  DIVERGENCE,
  /** A range that starts at a multiple of the width of a subgroup. The launch must have it. */
  EVEN_OFFSET,

  /** The printed C has its own way round these. */
  SHUFFLES
}
