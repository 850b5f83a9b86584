package dev.kiln.math;

/**
 * Packed and quantised data: wider values at any offset of a {@code byte[]}, least significant byte
 * first on every device. A value that does not lie wholly inside the array throws {@link
 * ArrayIndexOutOfBoundsException}.
 */
public final class Bytes {
  private Bytes() {}

  /** Reads two bytes. */
  public static short loadShort(byte[] array, int offset) {
    return packShort(Byte2.load(array, offset));
  }

  /** Reads four bytes. */
  public static int loadInt(byte[] array, int offset) {
    return pack(Byte4.load(array, offset));
  }

  /** Reads eight bytes. */
  public static long loadLong(byte[] array, int offset) {
    Byte8 bytes = Byte8.load(array, offset);
    return (pack(bytes.low()) & 0xFFFFFFFFL) | (long) pack(bytes.high()) << 32;
  }

  /** Reads two bytes as a {@link Half}. */
  public static float loadHalf(byte[] array, int offset) {
    return Half.toFloat(loadShort(array, offset));
  }

  /** Reads two bytes as a {@link BFloat16}. */
  public static float loadBFloat16(byte[] array, int offset) {
    return BFloat16.toFloat(loadShort(array, offset));
  }

  /** Reads four bytes as a float. */
  public static float loadFloat(byte[] array, int offset) {
    return Float.intBitsToFloat(loadInt(array, offset));
  }

  /** Reads eight bytes as a double. */
  public static double loadDouble(byte[] array, int offset) {
    return Double.longBitsToDouble(loadLong(array, offset));
  }

  /** Writes two bytes. */
  public static void storeShort(byte[] array, int offset, short value) {
    new Byte2((byte) value, (byte) (value >> 8)).store(array, offset);
  }

  /** Writes four bytes. */
  public static void storeInt(byte[] array, int offset, int value) {
    unpack(value).store(array, offset);
  }

  /** Writes eight bytes. */
  public static void storeLong(byte[] array, int offset, long value) {
    Byte8.of(unpack((int) value), unpack((int) (value >> 32))).store(array, offset);
  }

  /** Rounds a value to a {@link Half} and writes its two bytes. */
  public static void storeHalf(byte[] array, int offset, float value) {
    storeShort(array, offset, Half.fromFloat(value));
  }

  /** Rounds a value to a {@link BFloat16} and writes its two bytes. */
  public static void storeBFloat16(byte[] array, int offset, float value) {
    storeShort(array, offset, BFloat16.fromFloat(value));
  }

  /** Writes the four bytes of a float. */
  public static void storeFloat(byte[] array, int offset, float value) {
    storeInt(array, offset, Float.floatToRawIntBits(value));
  }

  /** Writes the eight bytes of a double. */
  public static void storeDouble(byte[] array, int offset, double value) {
    storeLong(array, offset, Double.doubleToRawLongBits(value));
  }

  /** Returns four bytes as one int, with {@code x} as the least significant. */
  public static int pack(Byte4 bytes) {
    return (bytes.x() & 0xFF)
        | (bytes.y() & 0xFF) << 8
        | (bytes.z() & 0xFF) << 16
        | bytes.w() << 24;
  }

  /** Returns the bytes of an int, with the least significant as {@code x}. */
  public static Byte4 unpack(int packed) {
    return new Byte4(
        (byte) packed, (byte) (packed >> 8), (byte) (packed >> 16), (byte) (packed >> 24));
  }

  /** Returns {@code addend} plus the dot product of the four signed bytes of two ints. */
  public static int dot(int a, int b, int addend) {
    return addend + unpack(a).toInt().dot(unpack(b).toInt());
  }

  private static short packShort(Byte2 bytes) {
    return (short) ((bytes.x() & 0xFF) | bytes.y() << 8);
  }
}
