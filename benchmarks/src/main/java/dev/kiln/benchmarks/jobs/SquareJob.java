package dev.kiln.benchmarks.jobs;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A job that writes n x n floats, each by a work-item of its own. */
abstract class SquareJob extends Job<float[]> {
  final int n;

  SquareJob(String entry, int n) {
    super(entry, "" + n, n, n);
    this.n = n;
  }

  /** Runs one work-item in plain Java. */
  abstract void item(int x, int y, float[] out);

  /**
   * Runs a row of them. Each job has its own loop, because a shared one would be too polymorphic to
   * inline the kernel, and the stream would be timed unfairly.
   */
  abstract void row(int y, float[] out);

  @Override
  public float[] newOutput() {
    return new float[n * n];
  }

  @Override
  public void stream(float[] out) {
    IntStream.range(0, n).parallel().forEach(y -> row(y, out));
  }

  @Override
  public IntToDoubleFunction expected() {
    float[] out = newOutput();
    return i -> {
      item(i % n, i / n, out);
      return out[i];
    };
  }
}
