package dev.kiln.runtime.check;

import static dev.kiln.runtime.check.Arithmetic.asFloat;

import dev.kiln.Image2D;
import dev.kiln.Sampler;
import dev.kiln.math.Float4;

/** An image, whose positions count pixels. An access has two coordinates, and four channels. */
record ImageCells(Image2D image) implements Cells {
  int position(long x, long y) {
    return (int) (y * image.width() + x);
  }

  @Override
  public void load(int position, long[] registers, int[] operands) {
    unpack(image.read(position % image.width(), position / image.width()), registers, operands);
  }

  void sample(Sampler sampler, long[] registers, int[] operands) {
    float x = asFloat(registers[operands[0]]);
    float y = asFloat(registers[operands[1]]);
    unpack(image.sample(sampler, x, y), registers, operands);
  }

  @Override
  public void store(int position, long[] registers, int[] operands) {
    image.write(
        position % image.width(),
        position / image.width(),
        new Float4(
            asFloat(registers[operands[2]]),
            asFloat(registers[operands[3]]),
            asFloat(registers[operands[4]]),
            asFloat(registers[operands[5]])));
  }

  @Override
  public String subscripts(int position) {
    return "(" + position % image.width() + ", " + position / image.width() + ")";
  }

  private static void unpack(Float4 pixel, long[] registers, int[] operands) {
    registers[operands[2]] = Arithmetic.bits(pixel.x());
    registers[operands[3]] = Arithmetic.bits(pixel.y());
    registers[operands[4]] = Arithmetic.bits(pixel.z());
    registers[operands[5]] = Arithmetic.bits(pixel.w());
  }
}
