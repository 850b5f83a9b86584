package dev.kiln.benchmarks.suites;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Kept;
import dev.kiln.Mapping;
import dev.kiln.Range;
import dev.kiln.benchmarks.aparapi.AparapiSaxpy;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Contender;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Race;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import dev.kiln.benchmarks.opencl.RawBuffer;
import dev.kiln.benchmarks.opencl.RawLaunch;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** saxpy with its data in each place that it can be. */
final class TransferSuites {
  /** With whole inputs every result is exact, whether or not a contender contracts. */
  private static final float A = 2;

  private static final int SLICES = 16;
  private static final int QUEUES = 3;

  private TransferSuites() {}

  static void resident(Bench bench) {
    bench.warmHost();
    int n = bench.elements();
    Vectors data = new Vectors(n, 1);
    var blas = new BlasLauncher(bench.device());
    AparapiSaxpy aparapi = new AparapiSaxpy(A, data.x, data.y);
    try (Uploads uploads = new Uploads(bench.device())) {
      DeviceArray<float[]> x = uploads.of(data.x);
      DeviceArray<float[]> y = uploads.of(data.y);
      Runnable kiln = () -> blas.saxpyAsync(Range.of(n), A, x, y).await();
      data.check("Kiln", kiln, () -> y.download(data.y));
      String variant = Bench.variant(bench.device());
      aparapi.setExplicit(true);
      Runnable rival = aparapi.on(bench.device().name(), new int[] {n});
      data.check("Aparapi", rival, () -> aparapi.fetch(data.y));

      List<Timing> times = bench.race().run(Contender.blocking(kiln), Contender.blocking(rival));
      bench.report(new Row(title(n), variant, times.get(0), "Aparapi, explicit", times.get(1)));
    } finally {
      aparapi.dispose();
    }
  }

  static void mapping(Bench bench) {
    int n = bench.elements() / 2;
    float[] values = Data.wholeFloats(n, 1, 100);
    float[] copy = new float[n];
    try (DeviceArray<float[]> array = bench.device().upload(values)) {
      try (Mapping mapping = array.map(Mapping.Access.READ_WRITE)) {
        mapping.bytes().asFloatBuffer().get(copy);
      }
      Check.EXACT.whole("The mapping", copy, values);
      List<Timing> times =
          bench
              .race()
              .run(
                  Contender.blocking(() -> array.map(Mapping.Access.READ).close()),
                  Contender.blocking(() -> array.download(copy)),
                  Contender.blocking(() -> array.map(Mapping.Access.READ_WRITE).close()),
                  Contender.blocking(
                      () -> {
                        array.download(copy);
                        array.upload(copy);
                      }));
      String title = "map %d KiB to ".formatted(array.bytes() >> 10);
      bench.report(new Row(title + "read", "", times.get(0), "download", times.get(1)).atMost(2));
      bench.report(
          new Row(title + "write", "", times.get(2), "download and upload", times.get(3))
              .atMost(2));
    }
  }

  static void heap(Bench bench) {
    bench.warmHost();
    for (int n = 1 << 10; n <= bench.elements(); n <<= bench.pick(2, 7)) {
      int length = n;
      bench.attempt(title(n), () -> heap(bench, length));
    }
  }

  private static void heap(Bench bench, int n) {
    List<Vectors> sets = List.of(new Vectors(n, 1), new Vectors(n, 2));
    Vectors first = sets.get(0);
    var blas = new BlasLauncher(bench.device());
    // Aparapi has the driver pin its arrays, which would speed up another contender's copies too.
    List<Vectors> ownSets = List.of(new Vectors(n, 1), new Vectors(n, 2));
    AparapiSaxpy aparapi = new AparapiSaxpy(A, ownSets.get(0).x, ownSets.get(0).y);
    try (RawBuffer x = bench.raw().upload(first.x);
        RawBuffer y = bench.raw().upload(first.y)) {
      RawLaunch raw = bench.raw().kernel("saxpy", true, A, x, y).over(new int[] {n}, 256);
      Runnable execute = aparapi.on(bench.device().name(), new int[] {n});
      Contender kiln = alternating("Kiln", sets, v -> blas.saxpy(Range.of(n), A, v.x, v.y));
      String variant = Bench.variant(bench.device());
      Contender kept = alternating("keep", sets, v -> keptSaxpy(bench.device(), blas, v));
      Contender jocl =
          alternating(
              "JOCL",
              sets,
              v -> {
                x.write(v.x);
                y.write(v.y);
                raw.enqueue();
                y.read(v.y);
              });
      Contender rival =
          alternating(
              "Aparapi",
              ownSets,
              v -> {
                aparapi.use(v.x, v.y);
                execute.run();
              });
      Contender stream =
          alternating(
              "The stream",
              sets,
              v -> IntStream.range(0, n).parallel().forEach(i -> Blas.saxpy(i, A, v.x, v.y)));

      // The first size also gives the JIT its time.
      Race race = n == 1 << 10 ? bench.race().forHostCode() : bench.race();
      List<Timing> times = race.run(kiln, jocl, rival, stream, kept);
      Timing time = times.get(0);
      bench.report(new Row(title(n), variant, time, "JOCL, plain copies", times.get(1)).atMost(1));
      if (n == bench.elements()) {
        bench.report(new Row(title(n), variant, time, "Aparapi", times.get(2)).atMost(0.5));
      } else {
        bench.report(new Row(title(n), variant, time, "Aparapi", times.get(2)));
      }
      bench.report(new Row(title(n), variant, time, "parallel stream", times.get(3)));
      bench.report(
          new Row(
              title(n) + " in keep", variant, times.get(4), "JOCL, plain copies", times.get(1)));
    } finally {
      aparapi.dispose();
    }
  }

  @SuppressWarnings("try")
  private static void keptSaxpy(Device device, BlasLauncher blas, Vectors vectors) {
    try (Kept kept = device.keep(vectors.x, vectors.y)) {
      blas.saxpy(Range.of(vectors.x.length), A, vectors.x, vectors.y);
    }
  }

  /** Checks a way to compute saxpy, and returns it as a contender whose arrays change each call. */
  private static Contender alternating(String who, List<Vectors> sets, Consumer<Vectors> saxpy) {
    for (Vectors set : sets) {
      set.check(who, () -> saxpy.accept(set), () -> {});
    }
    int[] turn = {0};
    return Contender.blocking(() -> saxpy.accept(sets.get(turn[0]++ & 1)));
  }

  static void pinned(Bench bench) {
    bench.warmHost();
    int n = bench.elements();
    Device device = bench.device();
    Vectors data = new Vectors(n, 1);
    List<CommandQueue> queues = Stream.generate(device::newQueue).limit(QUEUES).toList();
    AparapiSaxpy aparapi = new AparapiSaxpy(A, data.x, data.y);
    try (Uploads uploads = new Uploads(device)) {
      Pinned pinned =
          new Pinned(
              device.allocatePinned(4 * n),
              device.allocatePinned(4 * n),
              uploads.of(data.x),
              uploads.of(data.y));
      pinned.x.asFloatBuffer().put(data.x);
      pinned.y.asFloatBuffer().put(data.y);
      Runnable fetch = () -> pinned.y.asFloatBuffer().get(data.y);
      Runnable whole = () -> pinned.saxpy(List.of(device.queue()), 1);
      Runnable sliced = () -> pinned.saxpy(queues, SLICES);
      data.check("Kiln", whole, fetch);
      String wholeVariant = Bench.variant(device);
      data.check("Kiln in slices", sliced, fetch);
      String slicedVariant = Bench.variant(device);
      Runnable rival = aparapi.on(device.name(), new int[] {n});
      data.check("Aparapi", rival, () -> {});

      List<Timing> times =
          bench
              .race()
              .run(
                  Contender.blocking(whole), Contender.blocking(sliced), Contender.blocking(rival));
      String against = "Aparapi, reused arrays";
      String inSlices = "%s, %d slices on %d queues".formatted(title(n), SLICES, QUEUES);
      bench.report(new Row(title(n), wholeVariant, times.get(0), against, times.get(2)).atMost(1));
      bench.report(new Row(inSlices, slicedVariant, times.get(1), against, times.get(2)).atMost(1));
    } finally {
      aparapi.dispose();
      queues.forEach(CommandQueue::close);
    }
  }

  private static String title(int n) {
    return "saxpy " + Data.power(n);
  }

  private static final class Vectors {
    final float[] x;
    final float[] y;

    Vectors(int n, int seed) {
      x = Data.wholeFloats(n, 2 * seed, 100);
      y = Data.wholeFloats(n, 2 * seed + 1, 100);
    }

    /** Checks that running saxpy once, and then fetching its result, changes y as it should. */
    void check(String who, Runnable saxpy, Runnable fetch) {
      float[] expected = y.clone();
      IntStream.range(0, x.length).parallel().forEach(i -> expected[i] += A * x[i]);
      saxpy.run();
      fetch.run();
      Check.EXACT.whole(who, y, expected);
    }
  }

  private record Pinned(
      ByteBuffer x, ByteBuffer y, DeviceArray<float[]> dx, DeviceArray<float[]> dy) {
    /** On several queues, one slice can travel to the device while another comes back. */
    void saxpy(List<CommandQueue> queues, int slices) {
      int length = dx.length() / slices;
      var blas = new BlasLauncher(dx.device());
      for (int i = 0; i < slices; i++) {
        CommandQueue queue = queues.get(i % queues.size());
        DeviceArray<float[]> sliceX = dx.slice(i * length, length);
        DeviceArray<float[]> sliceY = dy.slice(i * length, length);
        ByteBuffer hostY = y.slice(4 * i * length, 4 * length).order(y.order());
        queue.uploadAsync(x.slice(4 * i * length, 4 * length).order(x.order()), sliceX);
        queue.uploadAsync(hostY, sliceY);
        blas.on(queue).saxpyAsync(Range.of(length), A, sliceX, sliceY);
        queue.downloadAsync(sliceY, hostY);
      }
      queues.forEach(CommandQueue::finish);
    }
  }
}
