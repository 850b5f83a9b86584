package dev.kiln.benchmarks.aparapi;

/** Sums the pull of all bodies on each. */
public final class AparapiNbody extends AparapiKernel {
  private final int n;
  private final float[] body;
  private final float[] force;

  /** Takes the arguments of the hand-written kernel. */
  public AparapiNbody(int n, float[] body, float[] force) {
    this.n = n;
    this.body = body;
    this.force = force;
  }

  @Override
  public void run() {
    int i = getGlobalId();
    float px = body[4 * i];
    float py = body[4 * i + 1];
    float pz = body[4 * i + 2];
    float ax = 0;
    float ay = 0;
    float az = 0;
    for (int j = 0; j < n; j++) {
      float dx = body[4 * j] - px;
      float dy = body[4 * j + 1] - py;
      float dz = body[4 * j + 2] - pz;
      float inv = 1f / sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float s = body[4 * j + 3] * inv * inv * inv;
      ax += s * dx;
      ay += s * dy;
      az += s * dz;
    }
    force[4 * i] = ax;
    force[4 * i + 1] = ay;
    force[4 * i + 2] = az;
    force[4 * i + 3] = 0;
  }
}
