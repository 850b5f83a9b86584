package dev.kiln.runtime.pixel;

import java.util.Objects;

/**
 * An image in a Java array, with OpenCL's conversions between its channels and floats.
 *
 * @param array the channels, as bytes, shorts or floats
 */
public record Pixels(Object array, int channels, int width, int height) {
  /** One channel of a pixel, or of the border if the pixel is outside. */
  public float channel(int x, int y, int channel) {
    return x < 0 || x >= width || y < 0 || y >= height
        ? 0
        : get((y * width + x) * channels + channel);
  }

  public float get(int at) {
    if (array instanceof byte[] bytes) {
      return (bytes[at] & 0xff) / 255f;
    } else if (array instanceof short[] shorts) {
      return (shorts[at] & 0xffff) / 65535f;
    }
    return ((float[]) array)[at];
  }

  public void set(int at, float value) {
    if (array instanceof byte[] bytes) {
      bytes[at] = (byte) level(value, 255);
    } else if (array instanceof short[] shorts) {
      shorts[at] = (short) level(value, 65535);
    } else {
      ((float[]) array)[at] = value;
    }
  }

  /** Rounds halves to even and saturates. NaN gives 0. */
  public static int level(float value, int most) {
    return Math.max(0, Math.min(most, (int) Math.rint(value * (float) most)));
  }

  public int position(int x, int y) {
    return (Objects.checkIndex(x, width) + Objects.checkIndex(y, height) * width) * channels;
  }
}
