package dev.kiln.benchmarks.suites;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import dev.kiln.benchmarks.opencl.RawBuffer;
import dev.kiln.benchmarks.opencl.RawLaunch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The kernels of {@link Plain}, against the same in OpenCL C at its best group size. */
final class PlainSuite {
  /** An array that both contenders have on the device. */
  private record Both<A>(DeviceArray<A> kiln, RawBuffer raw) {}

  private final Bench bench;
  private final Uploads uploads;
  private final PlainLauncher plain;
  private final List<Timing[]> results = new ArrayList<>();

  /** The side of an image. The long arrays have its square. */
  private final int n;

  private final Both<float[]> in;
  private final Both<float[]> other;
  private final Both<int[]> ints;
  private final Both<float[]> out;
  private final Both<int[]> intsOut;

  private PlainSuite(Bench bench, Uploads uploads) {
    this.bench = bench;
    this.uploads = uploads;
    plain = new PlainLauncher(bench.device());
    n = bench.pick(8192, 256);
    in = both(Data.floats(n * n, 1));
    other = both(Data.floats(n * n / 16, 2));
    ints = both(Data.ints(n * n, 3, 4096));
    out = both(new float[n * n]);
    intsOut = both(new int[n * n]);
  }

  static void run(Bench bench) {
    bench.warmHost();
    bench.tuneAtOnce();
    try (Uploads uploads = new Uploads(bench.device())) {
      var suite = new PlainSuite(bench, uploads);
      suite.filters();
      suite.layouts();
      suite.loops();
      suite.volumes();
      suite.summarise();
    }
  }

  private void filters() {
    int[] image = {n, n};
    compare("sobel", image, r -> plain.sobelAsync(r, n, n, in.kiln, out.kiln), n, n, in, out);
    compare(
        "blurRows",
        image,
        r -> plain.blurRowsAsync(r, n, 7, other.kiln, in.kiln, out.kiln),
        n,
        7,
        other,
        in,
        out);
    compare(
        "blurColumns",
        image,
        r -> plain.blurColumnsAsync(r, n, n, 7, other.kiln, in.kiln, out.kiln),
        n,
        n,
        7,
        other,
        in,
        out);
    compare("boxMean", image, r -> plain.boxMeanAsync(r, n, n, in.kiln, out.kiln), n, n, in, out);
    compare(
        "dilate",
        image,
        r -> plain.dilateAsync(r, n, n, ints.kiln, intsOut.kiln),
        n,
        n,
        ints,
        intsOut);
    compare(
        "life", image, r -> plain.lifeAsync(r, n, n, ints.kiln, intsOut.kiln), n, n, ints, intsOut);
    compare(
        "fir",
        new int[] {n * n / 2},
        r -> plain.firAsync(r, 16, other.kiln, in.kiln, out.kiln),
        16,
        other,
        in,
        out);
  }

  private void layouts() {
    int[] image = {n, n};
    int half = n / 2;
    int from = 3 * n / 8;
    compare(
        "halve",
        new int[] {half, half},
        r -> plain.halveAsync(r, half, in.kiln, out.kiln),
        half,
        in,
        out);
    compare(
        "resize",
        image,
        r -> plain.resizeAsync(r, n, from, 0.375f, in.kiln, out.kiln),
        n,
        from,
        0.375f,
        in,
        out);
    compare(
        "transpose", image, r -> plain.transposeAsync(r, n, n, in.kiln, out.kiln), n, n, in, out);
    compare("gray", new int[] {n * n / 4}, r -> plain.grayAsync(r, in.kiln, out.kiln), in, out);
    compare(
        "lookUp",
        new int[] {n * n},
        r -> plain.lookUpAsync(r, ints.kiln, other.kiln, out.kiln),
        ints,
        other,
        out);
    compare(
        "standardise",
        image,
        r -> plain.standardiseAsync(r, n, other.kiln, other.kiln, in.kiln, out.kiln),
        n,
        other,
        other,
        in,
        out);
  }

  private void loops() {
    int m = n / 4;
    compare(
        "distances",
        new int[] {m, m},
        r -> plain.distancesAsync(r, m, 64, in.kiln, other.kiln, out.kiln),
        m,
        64,
        in,
        other,
        out);
    compare(
        "nearest",
        new int[] {n * n / 64},
        r -> plain.nearestAsync(r, 100, 16, in.kiln, other.kiln, intsOut.kiln),
        100,
        16,
        in,
        other,
        intsOut);
    compare(
        "minPlus",
        new int[] {m, m},
        r -> plain.minPlusAsync(r, m, ints.kiln, intsOut.kiln),
        m,
        ints,
        intsOut);
    compare(
        "columnSums",
        new int[] {4 * n},
        r -> plain.columnSumsAsync(r, 4 * n, m, in.kiln, out.kiln),
        4 * n,
        m,
        in,
        out);
    compare(
        "rowDots",
        new int[] {4 * n},
        r -> plain.rowDotsAsync(r, m, in.kiln, other.kiln, out.kiln),
        m,
        in,
        other,
        out);
  }

  private void volumes() {
    int w = bench.pick(512, 64);
    int d = n * n / (w * w);
    int[] volume = {w, w, d};
    compare("heat", volume, r -> plain.heatAsync(r, w, w, d, in.kiln, out.kiln), w, w, d, in, out);
    compare(
        "smooth", volume, r -> plain.smoothAsync(r, w, w, d, in.kiln, out.kiln), w, w, d, in, out);
  }

  private <A> Both<A> both(A array) {
    return new Both<>(uploads.of(array), bench.raw().upload(array));
  }

  /** The arguments are those of the hand-written kernel, which writes the last. */
  private void compare(
      String name, int[] size, Function<Range, Event> kernel, Object... arguments) {
    String title =
        name
            + " "
            + IntStream.of(size).mapToObj(String::valueOf).collect(Collectors.joining(" x "));
    if (!bench.rows().matcher(title).find()) {
      return;
    }
    Range range =
        switch (size.length) {
          case 1 -> Range.of(size[0]);
          case 2 -> Range.of(size[0], size[1]);
          default -> Range.of(size[0], size[1], size[2]);
        };
    Object[] raw =
        Stream.of(arguments).map(a -> a instanceof Both<?> both ? both.raw : a).toArray();
    bench.attempt(
        title,
        () ->
            compare(
                title,
                () -> kernel.apply(range),
                bench.fastest(bench.raw().kernel("plain.cl", name, true, raw).candidates(size)),
                (Both<?>) arguments[arguments.length - 1]));
  }

  private <A> void compare(String title, Supplier<Event> kiln, RawLaunch raw, Both<A> written) {
    bench.tuned(kiln);
    List<Timing> times = bench.race().run(Bench.queued(kiln), raw);
    // What the race wrote would hide an element that the last variant leaves out.
    written.kiln.fill(0);
    A expected = written.kiln.download();
    written.raw.write(expected);
    raw.run(1);
    written.raw.read(expected);
    String variant = kiln.get().variant().orElseThrow();
    Check.EXACT.whole("Kiln against OpenCL", written.kiln.download(), expected);
    bench.report(
        new Row(title, variant, times.get(0), "OpenCL exact, " + raw.group(), times.get(1))
            .atMost(1.02));
    results.add(times.toArray(Timing[]::new));
  }

  private void summarise() {
    if (!results.isEmpty()) {
      bench.report(new Row("geometric mean", "", mean(0), "OpenCL exact", mean(1)).atMost(0.8));
    }
  }

  private Timing mean(int contender) {
    double logarithm =
        results.stream()
            .mapToDouble(times -> Math.log(times[contender].median()))
            .average()
            .orElseThrow();
    return Timing.of(List.of(Math.exp(logarithm)));
  }
}
