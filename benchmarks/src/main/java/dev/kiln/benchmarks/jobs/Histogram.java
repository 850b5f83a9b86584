package dev.kiln.benchmarks.jobs;

import dev.kiln.Atomics;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.benchmarks.aparapi.AparapiHistogram;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.measure.Data;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Counts keys in [0, 256), first in local memory. */
public final class Histogram extends BarrierJob<int[]> {
  private static final int CHUNK = 1 << 14;

  private final int n;
  private final int items;
  private final int[] key;

  /** Makes n keys, 256 for each work-item. */
  public Histogram(int n) {
    super("histogram", Data.power(n), n / 256);
    this.n = n;
    items = n / 256;
    key = Data.ints(n, 1, GROUP);
  }

  @Kernel(group = GROUP)
  static void histogram(WorkItem item, @Local(GROUP) int[] bins, int n, int[] key, int[] count) {
    int l = item.localId(0);
    bins[l] = 0;
    item.barrier();
    for (int i = item.globalId(0); i < n; i += item.globalSize(0)) {
      Atomics.add(bins, key[i], 1);
    }
    item.barrier();
    Atomics.add(count, l, bins[l]);
  }

  @Override
  public List<Object> inputs() {
    return List.of(n, key);
  }

  @Override
  public int[] newOutput() {
    return new int[GROUP];
  }

  @Override
  public Supplier<Event> kiln(Uploads uploads, DeviceArray<int[]> out) {
    var launcher = new HistogramLauncher(uploads.device());
    Range range = range();
    var keyCopy = uploads.of(key);
    return () -> launcher.histogramAsync(range, n, keyCopy, out);
  }

  @Override
  public AparapiKernel aparapi(int[] out) {
    return new AparapiHistogram(n, key, out);
  }

  @Override
  public void stream(int[] out) {
    IntStream.range(0, n / CHUNK).parallel().forEach(chunk -> merge(countChunk(chunk), out));
  }

  @Override
  public IntToDoubleFunction expected() {
    int[] count = newOutput();
    for (int k : key) {
      count[k]++;
    }
    return i -> count[i];
  }

  @Override
  public void loops(int[] out) {
    IntStream.range(0, items / GROUP).parallel().forEach(group -> merge(countGroup(group), out));
  }

  private int[] countChunk(int chunk) {
    int[] bins = new int[GROUP];
    for (int i = chunk * CHUNK; i < (chunk + 1) * CHUNK; i++) {
      bins[key[i]]++;
    }
    return bins;
  }

  private int[] countGroup(int group) {
    int[] bins = new int[GROUP];
    for (int l = 0; l < GROUP; l++) {
      for (int i = group * GROUP + l; i < n; i += items) {
        bins[key[i]]++;
      }
    }
    return bins;
  }

  private synchronized void merge(int[] bins, int[] out) {
    for (int l = 0; l < GROUP; l++) {
      out[l] += bins[l];
    }
  }
}
