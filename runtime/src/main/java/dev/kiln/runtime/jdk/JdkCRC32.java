package dev.kiln.runtime.jdk;

/** Stands for {@link java.util.zip.CRC32}. */
final class JdkCRC32 {
  private int remainder = -1;

  /** The remainder of each byte. */
  private static final class Bytes {
    static final int[] TABLE = new int[256];

    static {
      for (int i = 0; i < TABLE.length; i++) {
        TABLE[i] = i;
        for (int bit = 0; bit < 8; bit++) {
          TABLE[i] = (TABLE[i] >>> 1) ^ (-(TABLE[i] & 1) & 0xEDB88320);
        }
      }
    }
  }

  void update(int value) {
    add(value);
  }

  /** A subclass may override one update, which the JDK's other does not call. */
  private void add(int value) {
    remainder = Bytes.TABLE[(remainder ^ value) & 0xFF] ^ (remainder >>> 8);
  }

  void update(byte[] bytes, int from, int length) {
    if (from < 0 || length < 0 || from > bytes.length - length) {
      throw new ArrayIndexOutOfBoundsException();
    }
    for (int i = 0; i < length; i++) {
      add(bytes[from + i]);
    }
  }

  long getValue() {
    return Integer.toUnsignedLong(~remainder);
  }

  void reset() {
    remainder = -1;
  }
}
