package dev.kiln.runtime.check;

import dev.kiln.Image2D;
import dev.kiln.Sampler;
import dev.kiln.math.Float4;

/** An image, whose positions count pixels. The value of an access is four channels. */
record ImageCells(Image2D image) implements Cells {
  @Override
  public void load(int position, long[] slots, int[] value) {
    unpack(image.read(position % image.width(), position / image.width()), slots, value);
  }

  void sample(Sampler sampler, long[] slots, int[] point, int[] value) {
    unpack(image.sample(sampler, real(slots[point[0]]), real(slots[point[1]])), slots, value);
  }

  @Override
  public void store(int position, long[] slots, int[] value) {
    image.write(
        position % image.width(),
        position / image.width(),
        new Float4(
            real(slots[value[0]]),
            real(slots[value[1]]),
            real(slots[value[2]]),
            real(slots[value[3]])));
  }

  @Override
  public String subscripts(int position) {
    return "(" + position % image.width() + ", " + position / image.width() + ")";
  }

  private static float real(long bits) {
    return Float.intBitsToFloat((int) bits);
  }

  private static void unpack(Float4 pixel, long[] slots, int[] value) {
    slots[value[0]] = Float.floatToRawIntBits(pixel.x());
    slots[value[1]] = Float.floatToRawIntBits(pixel.y());
    slots[value[2]] = Float.floatToRawIntBits(pixel.z());
    slots[value[3]] = Float.floatToRawIntBits(pixel.w());
  }
}
