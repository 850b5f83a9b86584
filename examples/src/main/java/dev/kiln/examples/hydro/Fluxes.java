package dev.kiln.examples.hydro;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.Specialize;
import dev.kiln.examples.harness.Run;

/**
 * Moves mass across the faces of cells, with van Leer's limiter. The size is {@link Specialize}d:
 * the device builds the kernels for that one grid, so each {@code % n} becomes cheap arithmetic.
 */
final class Fluxes {
  private Fluxes() {}

  static float[] advance(Run run, Flow flow, int steps, MathMode math) {
    Device device = run.device();
    var launcher = new FluxesLauncher(device);
    int n = flow.n;
    Range cells = Range.of(n, n);
    try (DeviceArray<float[]> u = device.upload(flow.u);
        DeviceArray<float[]> v = device.upload(flow.v);
        DeviceArray<float[]> density = device.upload(flow.density);
        DeviceArray<float[]> left = device.allocate(float[].class, n * n);
        DeviceArray<float[]> top = device.allocate(float[].class, n * n);
        Recording step =
            device
                .queue()
                .record(
                    () -> {
                      if (math == MathMode.FAST) {
                        launcher.fastFluxesAsync(cells, n, u, v, density, left, top);
                      } else {
                        launcher.exactFluxesAsync(cells, n, u, v, density, left, top);
                      }
                      launcher.updateAsync(cells, n, left, top, density);
                    })) {
      for (int done = 0; done < steps; done++) {
        step.runAsync();
        run.progress(done, steps);
      }
      return density.download();
    }
  }

  @Kernel
  static void exactFluxes(
      @Index int x,
      @Index int y,
      @Specialize int n,
      float[] u,
      float[] v,
      float[] density,
      float[] left,
      float[] top) {
    fluxes(x, y, n, u, v, density, left, top);
  }

  /** The same code, but the device may fuse multiply-adds and approximate the division. */
  @Kernel(math = MathMode.FAST)
  static void fastFluxes(
      @Index int x,
      @Index int y,
      @Specialize int n,
      float[] u,
      float[] v,
      float[] density,
      float[] left,
      float[] top) {
    fluxes(x, y, n, u, v, density, left, top);
  }

  @Kernel
  static void update(
      @Index int x, @Index int y, @Specialize int n, float[] left, float[] top, float[] density) {
    int cell = y * n + x;
    density[cell] +=
        (left[cell] - left[y * n + (x + 1) % n]) + (top[cell] - top[(y + 1) % n * n + x]);
  }

  /** The mass that enters a cell by its left and top faces. */
  private static void fluxes(
      int x, int y, int n, float[] u, float[] v, float[] density, float[] left, float[] top) {
    int cell = y * n + x;
    float volumeX = 0.5f * (u[cell] + u[(y + 1) % n * n + x]);
    float volumeY = 0.5f * (v[cell] + v[y * n + (x + 1) % n]);
    left[cell] = mass(volumeX, k -> density[y * n + (x + k + 2 * n) % n]);
    top[cell] = mass(volumeY, k -> density[(y + k + 2 * n) % n * n + x]);
  }

  /** The face lies between cells -1 and 0 of a line. */
  private static float mass(float volume, Line line) {
    float upwind = volume > 0 ? line.at(-2) : line.at(1);
    float donor = volume > 0 ? line.at(-1) : line.at(0);
    float downwind = volume > 0 ? line.at(0) : line.at(-1);
    float behind = donor - upwind;
    float ahead = downwind - donor;
    float halfSlope = behind * ahead > 0 ? behind * ahead / (behind + ahead) : 0;
    return volume * (donor + (1 - Math.abs(volume)) * halfSlope);
  }

  private interface Line {
    float at(int offset);
  }
}
