package dev.kiln.benchmarks.suites;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What objects cost: in a kernel that memory limits, and in one that arithmetic does. */
final class ObjectSuite {
  private ObjectSuite() {}

  static void run(Bench bench) {
    bench.warmHost();
    compare(bench, bench.pick(1 << 22, 1 << 8), bench.pick(200, 3));
    if (bench.size() != Size.SMALL) {
      compare(bench, bench.elements(), 1);
    }
  }

  private static void compare(Bench bench, int n, int steps) {
    var orbits = new OrbitsLauncher(bench.device());
    Range range = Range.of(n);
    float[] start = Data.floats(n, 1);
    float[] expected = new float[n];
    try (Uploads uploads = new Uploads(bench.device())) {
      DeviceArray<float[]> in = uploads.of(start);
      DeviceArray<float[]> out = uploads.of(expected);
      Supplier<Event> floats = () -> orbits.floatsAsync(range, steps, in, out);
      Map<String, Supplier<Event>> forms = new LinkedHashMap<>();
      forms.put("own class", () -> orbits.ownClassAsync(range, steps, in, out));
      forms.put("JOML", () -> orbits.jomlAsync(range, steps, in, out));
      forms.put("JOML, new objects", () -> orbits.jomlRenewedAsync(range, steps, in, out));
      forms.forEach(
          (name, objects) -> {
            String title = name + ", " + Data.power(n) + " x " + steps;
            String variant = objects.get().variant().orElseThrow();
            Check.CLOSE.sample(
                title,
                out.download(),
                i -> {
                  Orbits.floats(i, steps, start, expected);
                  return expected[i];
                });
            List<Timing> times =
                bench.race().brief().run(Bench.queued(objects), Bench.queued(floats));
            bench.report(
                new Row(title, variant, times.get(0), "bare floats", times.get(1)).atMost(1.05));
          });
    }
  }
}
