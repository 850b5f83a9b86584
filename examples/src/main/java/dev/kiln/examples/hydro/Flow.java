package dev.kiln.examples.hydro;

/**
 * A periodic grid of n by n cells, row after row. Density belongs to a cell's centre, and velocity,
 * in cells for each step, to the node at its upper left corner.
 */
final class Flow {
  final int n;
  final float[] density;
  final float[] u;
  final float[] v;

  /** Bands of dense and light fluid, among eddies that compress neither. */
  Flow(int n) {
    this.n = n;
    density = new float[n * n];
    u = new float[n * n];
    v = new float[n * n];
    for (int i = 0; i < n * n; i++) {
      double x = 2 * Math.PI * (i % n) / n;
      double y = 2 * Math.PI * Math.floorDiv(i, n) / n;
      density[i] = (float) (1.5 + 0.5 * Math.tanh(3 * Math.sin(3 * y + 0.6)));
      addEddies(i, x + 0.5, y + 0.4, 0.26);
      addEddies(i, 2 * x + 1.9, 2 * y + 0.3, 0.12);
    }
  }

  private void addEddies(int node, double x, double y, double speed) {
    u[node] += (float) (speed * Math.sin(x) * Math.cos(y));
    v[node] -= (float) (speed * Math.cos(x) * Math.sin(y));
  }
}
