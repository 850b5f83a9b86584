package dev.kiln.examples.hydro;

import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;

/** The same scheme in plain Java, on rows with a halo of copied cells in place of remainders. */
final class PlainFluxes {
  private static final int HALO = 2;

  private PlainFluxes() {}

  static float[] advance(Run run, Flow flow, int steps) {
    int n = flow.n;
    float[][] rho = rows(flow.density, n);
    float[][] u = rows(flow.u, n);
    float[][] v = rows(flow.v, n);
    float[][] west = new float[n][n + 2 * HALO];
    float[][] north = new float[n][n + 2 * HALO];
    for (int step = 0; step < steps; step++) {
      Plain.parallelFor(
          n,
          y -> {
            float[] r = rho[y];
            float[] twoAbove = rho[Math.floorMod(y - 2, n)];
            float[] above = rho[Math.floorMod(y - 1, n)];
            float[] below = rho[(y + 1) % n];
            float[] lowerU = u[(y + 1) % n];
            for (int x = HALO; x <= n + HALO; x++) {
              float across = (u[y][x] + lowerU[x]) / 2;
              float down = (v[y][x] + v[y][x + 1]) / 2;
              west[y][x] =
                  across > 0
                      ? carried(across, r[x - 2], r[x - 1], r[x])
                      : -carried(-across, r[x + 1], r[x], r[x - 1]);
              north[y][x] =
                  down > 0
                      ? carried(down, twoAbove[x], above[x], r[x])
                      : -carried(-down, below[x], r[x], above[x]);
            }
          });
      Plain.parallelFor(
          n,
          y -> {
            float[] south = north[(y + 1) % n];
            for (int x = HALO; x < n + HALO; x++) {
              rho[y][x] += (west[y][x] - west[y][x + 1]) + (north[y][x] - south[x]);
            }
            fillHalo(rho[y], n);
          });
      run.progress(step, steps);
    }
    float[] density = new float[n * n];
    for (int y = 0; y < n; y++) {
      System.arraycopy(rho[y], HALO, density, y * n, n);
    }
    return density;
  }

  private static float carried(float volume, float before, float from, float to) {
    float product = (from - before) * (to - from);
    return volume
        * (product > 0 ? from + (1 - volume) * (product / ((from - before) + (to - from))) : from);
  }

  private static float[][] rows(float[] field, int n) {
    float[][] rows = new float[n][n + 2 * HALO];
    for (int y = 0; y < n; y++) {
      System.arraycopy(field, y * n, rows[y], HALO, n);
      fillHalo(rows[y], n);
    }
    return rows;
  }

  private static void fillHalo(float[] row, int n) {
    for (int k = 0; k < HALO; k++) {
      row[HALO - 1 - k] = row[HALO - 1 - k + n];
      row[HALO + n + k] = row[HALO + k];
    }
  }
}
