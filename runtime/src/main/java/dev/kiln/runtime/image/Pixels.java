package dev.kiln.runtime.image;

import dev.kiln.math.Float4;
import java.util.Objects;

/**
 * An image in a Java array, with OpenCL's conversions between its channels and floats.
 *
 * @param array the channels, as bytes, shorts or floats
 */
record Pixels(Object array, int channels, int width, int height) {
  Float4 read(int x, int y) {
    int at = position(x, y);
    return channels == 1
        ? new Float4(get(at), 0, 0, 1)
        : new Float4(get(at), get(at + 1), get(at + 2), get(at + 3));
  }

  void write(int x, int y, Float4 pixel) {
    int at = position(x, y);
    set(at, pixel.x());
    if (channels > 1) {
      set(at + 1, pixel.y());
      set(at + 2, pixel.z());
      set(at + 3, pixel.w());
    }
  }

  /** One channel of a pixel, or of the border if the pixel is outside. */
  float channel(int x, int y, int channel) {
    return x < 0 || x >= width || y < 0 || y >= height
        ? 0
        : get((y * width + x) * channels + channel);
  }

  float get(int at) {
    if (array instanceof byte[] bytes) {
      return (bytes[at] & 0xff) / 255f;
    } else if (array instanceof short[] shorts) {
      return (shorts[at] & 0xffff) / 65535f;
    }
    return ((float[]) array)[at];
  }

  void set(int at, float value) {
    if (array instanceof byte[] bytes) {
      bytes[at] = (byte) level(value, 255);
    } else if (array instanceof short[] shorts) {
      shorts[at] = (short) level(value, 65535);
    } else {
      ((float[]) array)[at] = value;
    }
  }

  /** Rounds halves to even and saturates. NaN gives 0. */
  static int level(float value, int most) {
    return Math.max(0, Math.min(most, (int) Math.rint(value * (float) most)));
  }

  private int position(int x, int y) {
    return (Objects.checkIndex(x, width) + Objects.checkIndex(y, height) * width) * channels;
  }
}
