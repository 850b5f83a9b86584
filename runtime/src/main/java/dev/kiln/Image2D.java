package dev.kiln;

import dev.kiln.math.Float4;

/**
 * An image in a device's memory. A kernel takes it as an argument or from a field, and either reads
 * it or writes it. Every operation on it is ordered after earlier ones that conflict with it, as
 * for a {@link DeviceArray}.
 *
 * <p>Kernels see every pixel as red, green, blue and alpha in {@code x}, {@code y}, {@code z} and
 * {@code w}. Outside a kernel, only an image of {@link Device#jtp} can be read, sampled and written
 * pixel by pixel.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface Image2D extends AutoCloseable {
  /**
   * How pixels are stored. Integers are unsigned, and stand for the values from 0 to 1. A grey
   * pixel reads as (grey, 0, 0, 1), and a write stores {@code x}.
   */
  enum Format {
    /** Red, green, blue and alpha, a {@code byte} each. */
    RGBA8(4, byte[].class),
    /** Red, green, blue and alpha, a {@code short} each. */
    RGBA16(4, short[].class),
    /** Red, green, blue and alpha, a {@code float} each. */
    RGBA_FLOAT(4, float[].class),
    /** One {@code byte}. */
    GRAY8(1, byte[].class),
    /** One {@code short}. */
    GRAY16(1, short[].class),
    /** One {@code float}. */
    GRAY_FLOAT(1, float[].class);

    private final int channels;
    private final Class<?> arrayType;

    Format(int channels, Class<?> arrayType) {
      this.channels = channels;
      this.arrayType = arrayType;
    }

    /** The number of values in a pixel. */
    public int channels() {
      return channels;
    }

    /** The type of an array that holds such pixels, channel by channel and row by row. */
    public Class<?> arrayType() {
      return arrayType;
    }
  }

  /** The number of pixels in a row. Kernels can call it. */
  int width();

  /** The number of rows. Kernels can call it. */
  int height();

  /**
   * In a kernel, gives a pixel.
   *
   * @throws IndexOutOfBoundsException if it is outside the image
   */
  Float4 read(int x, int y);

  /**
   * In a kernel, gives the colour at a point, which may be anywhere. A coordinate counts as 65535
   * at most and -65535 at least, and NaN counts as the latter.
   */
  Float4 sample(Sampler sampler, float x, float y);

  /**
   * In a kernel, sets a pixel. An integer format clamps each value to between 0 and 1, and rounds
   * it to the nearest that it has.
   *
   * @throws IndexOutOfBoundsException if it is outside the image
   */
  void write(int x, int y, Float4 pixel);

  /** The device that holds it. */
  Device device();

  /** How its pixels are stored. */
  Format format();

  /** Overwrites all pixels from an array of the {@linkplain Format#arrayType format's type}. */
  void upload(Object source);

  /** Waits for the launches that write it, and copies it into an array as for {@link #upload}. */
  void download(Object target);

  /** Frees the memory once the work that uses it is done, as {@link DeviceArray#close} does. */
  @Override
  void close();
}
