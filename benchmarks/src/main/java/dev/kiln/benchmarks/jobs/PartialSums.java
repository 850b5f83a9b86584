package dev.kiln.benchmarks.jobs;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.aparapi.AparapiPartialSums;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Sums a vector to one value for each group. */
public final class PartialSums extends BarrierJob<float[]> {
  private final int n;
  private final int items;
  private final float[] x;

  /** Makes n elements, 256 for each work-item. */
  public PartialSums(int n) {
    super("reduce", Data.power(n), n / 256);
    this.n = n;
    items = n / 256;
    x = Data.wholeFloats(n, 1, 100);
  }

  @Kernel(group = GROUP)
  static void partialSums(
      WorkItem item, @Local(GROUP) float[] sums, int n, float[] x, float[] partial) {
    int l = item.localId(0);
    float sum = 0;
    for (int i = item.globalId(0); i < n; i += item.globalSize(0)) {
      sum += x[i];
    }
    sums[l] = sum;
    for (int step = GROUP / 2; step > 0; step >>= 1) {
      item.barrier();
      if (l < step) {
        sums[l] += sums[l + step];
      }
    }
    if (l == 0) {
      partial[item.groupId(0)] = sums[0];
    }
  }

  @Override
  public List<Object> inputs() {
    return List.of(n, x);
  }

  @Override
  public float[] newOutput() {
    return new float[items / GROUP];
  }

  @Override
  public Supplier<Event> kiln(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new PartialSumsLauncher(uploads.device());
    Range range = range();
    var xCopy = uploads.of(x);
    return () -> launcher.partialSumsAsync(range, n, xCopy, out);
  }

  @Override
  public AparapiKernel aparapi(float[] out) {
    return new AparapiPartialSums(n, x, out);
  }

  @Override
  public void stream(float[] out) {
    IntStream.range(0, out.length).parallel().forEach(i -> out[i] = sumChunk(i, n / out.length));
  }

  @Override
  public IntToDoubleFunction expected() {
    return this::sumGroup;
  }

  /** The stream sums neighbours, as suits a CPU, so only its total is the same. */
  @Override
  public void checkStream(float[] result, float[] right) {
    Check.EXACT.value("The stream", Data.sum(result), Data.sum(right));
  }

  @Override
  public void loops(float[] out) {
    IntStream.range(0, out.length).parallel().forEach(group -> out[group] = sumGroup(group));
  }

  private float sumChunk(int chunk, int length) {
    float sum = 0;
    for (int i = chunk * length; i < (chunk + 1) * length; i++) {
      sum += x[i];
    }
    return sum;
  }

  private float sumGroup(int group) {
    float[] sums = new float[GROUP];
    for (int l = 0; l < GROUP; l++) {
      float sum = 0;
      for (int i = group * GROUP + l; i < n; i += items) {
        sum += x[i];
      }
      sums[l] = sum;
    }
    for (int step = GROUP / 2; step > 0; step >>= 1) {
      for (int l = 0; l < step; l++) {
        sums[l] += sums[l + step];
      }
    }
    return sums[0];
  }
}
