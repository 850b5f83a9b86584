package dev.kiln.benchmarks.jobs;

/**
 * A job whose kernel has barriers and groups of 256.
 *
 * @param <A> the type of the one array that it writes
 */
public abstract class BarrierJob<A> extends Job<A> {
  static final int GROUP = 256;

  BarrierJob(String entry, String scale, int... size) {
    super(entry, scale, size);
  }

  @Override
  public int[] group() {
    return size().length == 1 ? new int[] {GROUP} : new int[] {16, 16};
  }

  /** Runs the kernel's own algorithm: groups in parallel, and a loop between each two barriers. */
  public abstract void loops(A out);
}
