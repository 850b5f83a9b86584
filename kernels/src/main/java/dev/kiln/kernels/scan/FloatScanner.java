package dev.kiln.kernels.scan;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;

// Twins: double int long
/** Starts the launches of {@link FloatScanKernels}. */
public final class FloatScanner implements Scanner<float[]> {
  @Override
  public Element<float[]> element() {
    return Element.FLOAT;
  }

  @Override
  public Event scan(
      Context context,
      boolean inclusive,
      DeviceArray<float[]> in,
      DeviceArray<float[]> out,
      Event... after) {
    FloatScanKernelsLauncher kernels =
        new FloatScanKernelsLauncher(context.device()).on(context.queue());
    int tiles = Tiles.count(in.length());
    Range range = Tiles.range(context, tiles);
    return context.enqueue(
        scratch -> {
          // A single tile needs no sums.
          DeviceArray<float[]> sums = scratch.take(Element.FLOAT, tiles > 1 ? tiles : 0);
          if (tiles > 1 && context.gpu()) {
            kernels.sumTilesAsync(range, in, sums, after);
            kernels.scanSumsAsync(Tiles.range(context, 1), Tiles.count(tiles), sums);
          } else if (tiles > 1) {
            kernels.sumChunksAsync(range, in, sums, after);
            kernels.scanChunkSumsAsync(Range.of(1), sums);
          }
          if (!context.gpu()) {
            return kernels.scanChunksAsync(range, inclusive, sums, in, out, after);
          }
          return kernels.scanTilesAsync(range, inclusive, sums, in, out, after);
        });
  }

  @Override
  public Event compact(
      Context context,
      DeviceArray<float[]> in,
      DeviceArray<boolean[]> keep,
      DeviceArray<float[]> out,
      DeviceArray<int[]> count,
      Event... after) {
    FloatScanKernelsLauncher kernels =
        new FloatScanKernelsLauncher(context.device()).on(context.queue());
    KeepCountsLauncher counter = new KeepCountsLauncher(context.device()).on(context.queue());
    int tiles = Tiles.count(in.length());
    return context.enqueue(
        scratch -> {
          DeviceArray<int[]> counts = scratch.take(Element.INT, tiles + 1);
          if (context.gpu()) {
            counter.ofTilesAsync(Tiles.range(context, tiles + 1), tiles, keep, counts, after);
          } else {
            counter.ofChunksAsync(Tiles.range(context, tiles + 1), tiles, keep, counts, after);
          }
          new IntScanner().scan(context, false, counts, counts);
          Event counted = counter.totalAsync(Range.of(1), counts, count);
          return context.gpu()
              ? kernels.compactTilesAsync(
                  Tiles.range(context, tiles), counts, keep, in, out, counted)
              : kernels.compactChunksAsync(
                  Tiles.range(context, tiles), counts, keep, in, out, counted);
        });
  }
}
