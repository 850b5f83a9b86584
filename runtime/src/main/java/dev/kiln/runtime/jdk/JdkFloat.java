package dev.kiln.runtime.jdk;

import dev.kiln.math.Half;

/** Stands for {@link Float}. */
final class JdkFloat {
  private JdkFloat() {}

  static float float16ToFloat(short half) {
    return Half.toFloat(half);
  }

  static short floatToFloat16(float value) {
    return Half.fromFloat(value);
  }
}
