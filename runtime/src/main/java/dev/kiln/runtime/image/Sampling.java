package dev.kiln.runtime.image;

import dev.kiln.Sampler;
import dev.kiln.math.Float4;
import dev.kiln.runtime.pixel.Pixels;

/** The addressing and filtering rules of the OpenCL specification, in float arithmetic. */
final class Sampling {
  /** The processor clamps coordinates to the same number. */
  private static final float FARTHEST = 65_535;

  private Sampling() {}

  static Float4 sample(Pixels image, Sampler sampler, float x, float y) {
    float u = inPixels(sampler, x, image.width());
    float v = inPixels(sampler, y, image.height());
    boolean linear = sampler.filter() == Sampler.Filter.LINEAR;
    if (linear) {
      u -= 0.5f;
      v -= 0.5f;
    }
    int i = (int) Math.floor(u);
    int j = (int) Math.floor(v);
    int i0 = address(sampler, i, image.width());
    int j0 = address(sampler, j, image.height());
    if (!linear) {
      float red = image.channel(i0, j0, 0);
      return image.channels() == 1
          ? new Float4(red, 0, 0, 1)
          : new Float4(
              red, image.channel(i0, j0, 1), image.channel(i0, j0, 2), image.channel(i0, j0, 3));
    }
    var square =
        new Square(
            i0,
            j0,
            address(sampler, i + 1, image.width()),
            address(sampler, j + 1, image.height()),
            u - (float) i,
            v - (float) j);
    float red = square.blend(image, 0);
    return image.channels() == 1
        ? new Float4(red, 0, 0, 1)
        : new Float4(red, square.blend(image, 1), square.blend(image, 2), square.blend(image, 3));
  }

  /** The pixels around a point, and how far it lies from the first towards the last. */
  private record Square(int i0, int j0, int i1, int j1, float a, float b) {
    float blend(Pixels image, int channel) {
      return (1 - a) * (1 - b) * image.channel(i0, j0, channel)
          + a * (1 - b) * image.channel(i1, j0, channel)
          + (1 - a) * b * image.channel(i0, j1, channel)
          + a * b * image.channel(i1, j1, channel);
    }
  }

  private static float inPixels(Sampler sampler, float coordinate, int size) {
    float s = coordinate > -FARTHEST ? Math.min(coordinate, FARTHEST) : -FARTHEST;
    if (sampler.addressing() == Sampler.Addressing.REPEAT) {
      s -= (float) Math.floor(s);
    } else if (sampler.addressing() == Sampler.Addressing.MIRRORED_REPEAT) {
      s = Math.abs(s - 2 * (float) Math.rint(0.5f * s));
    }
    return sampler.normalized() ? s * (float) size : s;
  }

  /** The pixel that stands for an index. One that is still outside stands for the border. */
  private static int address(Sampler sampler, int index, int size) {
    if (sampler.addressing() == Sampler.Addressing.REPEAT) {
      return index < 0 ? index + size : index >= size ? index - size : index;
    }
    return sampler.addressing() == Sampler.Addressing.CLAMP_TO_BORDER
        ? index
        : Math.max(0, Math.min(index, size - 1));
  }

  static Float4 read(Pixels image, int x, int y) {
    int at = image.position(x, y);
    return image.channels() == 1
        ? new Float4(image.get(at), 0, 0, 1)
        : new Float4(image.get(at), image.get(at + 1), image.get(at + 2), image.get(at + 3));
  }

  static void write(Pixels image, int x, int y, Float4 pixel) {
    int at = image.position(x, y);
    image.set(at, pixel.x());
    if (image.channels() > 1) {
      image.set(at + 1, pixel.y());
      image.set(at + 2, pixel.z());
      image.set(at + 3, pixel.w());
    }
  }
}
