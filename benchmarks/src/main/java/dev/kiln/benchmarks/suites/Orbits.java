package dev.kiln.benchmarks.suites;

import dev.kiln.Index;
import dev.kiln.Kernel;
import org.joml.Vector3f;

/** Points that circle the origin, computed with bare floats and with objects. */
final class Orbits {
  private static final float STEP = 0.01f;

  private Orbits() {}

  /** A class of the user's whose objects never change. */
  static final class Vec {
    final float x;
    final float y;
    final float z;

    Vec(float x, float y, float z) {
      this.x = x;
      this.y = y;
      this.z = z;
    }

    Vec plus(Vec other) {
      return new Vec(x + other.x, y + other.y, z + other.z);
    }

    Vec times(float by) {
      return new Vec(x * by, y * by, z * by);
    }

    float dot(Vec other) {
      return x * other.x + (y * other.y + z * other.z);
    }
  }

  @Kernel
  static void floats(@Index int i, int steps, float[] start, float[] out) {
    float x = start[i];
    float y = 0.5f;
    float z = 1 - x;
    float vx = y;
    float vy = z;
    float vz = -x;
    for (int step = 0; step < steps; step++) {
      float pull = -STEP * (x * x + (y * y + z * z));
      vx += x * pull;
      vy += y * pull;
      vz += z * pull;
      x += vx * STEP;
      y += vy * STEP;
      z += vz * STEP;
    }
    out[i] = x + y + z;
  }

  @Kernel
  static void ownClass(@Index int i, int steps, float[] start, float[] out) {
    var at = new Vec(start[i], 0.5f, 1 - start[i]);
    var speed = new Vec(at.y, at.z, -at.x);
    for (int step = 0; step < steps; step++) {
      speed = speed.plus(at.times(-STEP * at.dot(at)));
      at = at.plus(speed.times(STEP));
    }
    out[i] = at.x + at.y + at.z;
  }

  @Kernel
  static void joml(@Index int i, int steps, float[] start, float[] out) {
    var at = new Vector3f(start[i], 0.5f, 1 - start[i]);
    var speed = new Vector3f(at.y, at.z, -at.x);
    for (int step = 0; step < steps; step++) {
      speed.fma(-STEP * at.lengthSquared(), at);
      at.fma(STEP, speed);
    }
    out[i] = at.x + at.y + at.z;
  }

  /** Each step keeps objects that it has made and changed. */
  @Kernel
  static void jomlRenewed(@Index int i, int steps, float[] start, float[] out) {
    var at = new Vector3f(start[i], 0.5f, 1 - start[i]);
    var speed = new Vector3f(at.y, at.z, -at.x);
    for (int step = 0; step < steps; step++) {
      speed = new Vector3f(at).mul(-STEP * at.lengthSquared()).add(speed);
      at = new Vector3f(speed).mul(STEP).add(at);
    }
    out[i] = at.x + at.y + at.z;
  }
}
