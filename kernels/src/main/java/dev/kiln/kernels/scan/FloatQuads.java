package dev.kiln.kernels.scan;

import dev.kiln.KernelCode;
import dev.kiln.math.Float4;

// Twins: double int
/** Moves four neighbours between an array, whose end may cut them short, and private memory. */
@KernelCode
final class FloatQuads {
  private FloatQuads() {}

  static void load(float[] array, int at, float[] own, int to) {
    if (at <= array.length - 4) {
      Float4 quad = Float4.load(array, at);
      own[to] = quad.x();
      own[to + 1] = quad.y();
      own[to + 2] = quad.z();
      own[to + 3] = quad.w();
    } else {
      for (int i = 0; i < 4; i++) {
        own[to + i] = at + i < array.length ? array[at + i] : 0;
      }
    }
  }

  static void store(float[] array, int at, float[] own, int from) {
    if (at <= array.length - 4) {
      new Float4(own[from], own[from + 1], own[from + 2], own[from + 3]).store(array, at);
    } else {
      for (int i = 0; i < 4; i++) {
        if (at + i < array.length) {
          array[at + i] = own[from + i];
        }
      }
    }
  }
}
