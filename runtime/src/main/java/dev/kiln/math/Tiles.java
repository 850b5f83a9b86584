package dev.kiln.math;

/**
 * What the three classes of tiles share. The compiler checks sizes and fits itself. It makes the
 * reads and writes without checks, since {@link #checkPlace} has covered them.
 */
final class Tiles {
  private static final int MOST_LINES = 512;
  private static final int MOST_ELEMENTS = 65_536;

  private Tiles() {}

  static void checkSize(int rows, int columns) {
    if (Math.min(rows, columns) < 1
        || Math.max(rows, columns) > MOST_LINES
        || rows * columns > MOST_ELEMENTS) {
      throw new IllegalArgumentException(
          "A tile cannot be "
              + rows
              + " x "
              + columns
              + ": it has 1 to 512 rows and columns, and at most 65,536 elements");
    }
  }

  static void checkFit(int first, int second, String what) {
    if (first != second) {
      throw new IllegalArgumentException("The " + what + " differ: " + first + " and " + second);
    }
  }

  static void checkPlace(int length, int rows, int columns, int offset, int stride) {
    if (stride < columns) {
      throw new IllegalArgumentException(
          "Rows of " + columns + " elements cannot be " + stride + " apart");
    }
    if (offset < 0 || (long) offset + (long) rows * stride - stride + columns > length) {
      throw new IndexOutOfBoundsException(
          "An array of length "
              + length
              + " does not hold a "
              + rows
              + " x "
              + columns
              + " matrix at offset "
              + offset
              + " with stride "
              + stride);
    }
  }

  static boolean inside(int row, int column, int rows, int columns) {
    return row >= 0 && row < rows && column >= 0 && column < columns;
  }

  static float tf32(float x) {
    return Float.isNaN(x)
        ? x
        : Float.intBitsToFloat((Float.floatToRawIntBits(x) + 0x1000) & ~0x1FFF);
  }

  static byte read(byte[] array, int index) {
    return array[index];
  }

  static short read(short[] array, int index) {
    return array[index];
  }

  static int read(int[] array, int index) {
    return array[index];
  }

  static float read(float[] array, int index) {
    return array[index];
  }

  static double read(double[] array, int index) {
    return array[index];
  }

  static void write(byte[] array, int index, byte value) {
    array[index] = value;
  }

  static void write(short[] array, int index, short value) {
    array[index] = value;
  }

  static void write(int[] array, int index, int value) {
    array[index] = value;
  }

  static void write(float[] array, int index, float value) {
    array[index] = value;
  }

  static void write(double[] array, int index, double value) {
    array[index] = value;
  }
}
