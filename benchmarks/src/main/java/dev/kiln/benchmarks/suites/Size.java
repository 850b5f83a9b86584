package dev.kiln.benchmarks.suites;

/** How much work the suites do. */
public enum Size {
  /** Enough to show that every suite works, on any device. Its figures mean little. */
  SMALL,
  /** The sizes of the baselines, but less where a rival would need minutes. */
  FULL,
  /** The sizes of the baselines for every rival. */
  SLOW
}
