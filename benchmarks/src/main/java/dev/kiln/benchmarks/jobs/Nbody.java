package dev.kiln.benchmarks.jobs;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.aparapi.AparapiNbody;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.math.Float4;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Sums the pull of all bodies on each. A body is four floats: its position and its mass. */
public final class Nbody extends Job<float[]> {
  private final int n;
  private final float[] body;

  /** Scatters n bodies over a unit cube. */
  public Nbody(int n) {
    super("nbody", Data.power(n), n);
    this.n = n;
    body = Data.floats(4 * n, 1);
    for (int i = 0; i < n; i++) {
      body[4 * i + 3] /= (float) n;
    }
  }

  @Kernel
  static void nbody(@Index int i, int n, float[] body, float[] force) {
    Float4 p = Float4.load(body, 4 * i);
    float ax = 0;
    float ay = 0;
    float az = 0;
    for (int j = 0; j < n; j++) {
      Float4 q = Float4.load(body, 4 * j);
      float dx = q.x() - p.x();
      float dy = q.y() - p.y();
      float dz = q.z() - p.z();
      float inv = 1f / (float) Math.sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float s = q.w() * inv * inv * inv;
      ax += s * dx;
      ay += s * dy;
      az += s * dz;
    }
    new Float4(ax, ay, az, 0).store(force, 4 * i);
  }

  @Kernel(math = MathMode.FAST)
  static void nbodyFast(@Index int i, int n, float[] body, float[] force) {
    nbody(i, n, body, force);
  }

  @Override
  public List<Object> inputs() {
    return List.of(n, body);
  }

  @Override
  public float[] newOutput() {
    return new float[4 * n];
  }

  @Override
  public Supplier<Event> kiln(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new NbodyLauncher(uploads.device());
    Range range = range();
    var bodyCopy = uploads.of(body);
    return () -> launcher.nbodyAsync(range, n, bodyCopy, out);
  }

  @Override
  public Optional<Supplier<Event>> kilnFast(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new NbodyLauncher(uploads.device());
    Range range = range();
    var bodyCopy = uploads.of(body);
    return Optional.of(() -> launcher.nbodyFastAsync(range, n, bodyCopy, out));
  }

  @Override
  public AparapiKernel aparapi(float[] out) {
    return new AparapiNbody(n, body, out);
  }

  @Override
  public void stream(float[] out) {
    IntStream.range(0, n).parallel().forEach(i -> nbody(i, n, body, out));
  }

  @Override
  public IntToDoubleFunction expected() {
    float[] out = newOutput();
    return i -> {
      nbody(i / 4, n, body, out);
      return out[i];
    };
  }
}
