package dev.kiln.benchmarks.aparapi;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Counts keys in local memory. */
public final class AparapiHistogram extends AparapiKernel {
  private final int n;
  private final int[] key;
  private final int[] count;

  @Local
  private final AtomicInteger[] bins =
      Stream.generate(AtomicInteger::new).limit(256).toArray(AtomicInteger[]::new);

  /** Takes the arguments of the hand-written kernel. */
  public AparapiHistogram(int n, int[] key, int[] count) {
    this.n = n;
    this.key = key;
    this.count = count;
  }

  @Override
  public void run() {
    int l = getLocalId();
    atomicSet(bins[l], 0);
    localBarrier();
    for (int i = getGlobalId(); i < n; i += getGlobalSize()) {
      atomicInc(bins[key[i]]);
    }
    localBarrier();
    atomicAdd(count, l, atomicGet(bins[l]));
  }
}
