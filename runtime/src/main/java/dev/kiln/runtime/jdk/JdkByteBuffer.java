package dev.kiln.runtime.jdk;

import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteOrder;

/** Stands for a {@link java.nio.ByteBuffer} that a kernel makes. The host's own have other code. */
class JdkByteBuffer {
  private final byte[] bytes;
  private int position;
  private int limit;
  private boolean little;

  private JdkByteBuffer(byte[] bytes) {
    this.bytes = bytes;
    limit = bytes.length;
  }

  static JdkByteBuffer wrap(byte[] bytes) {
    return new JdkByteBuffer(bytes);
  }

  static JdkByteBuffer wrap(byte[] bytes, int from, int length) {
    if (from < 0 || length < 0 || length > bytes.length - from) {
      throw new IndexOutOfBoundsException();
    }
    return wrap(bytes).limit(from + length).position(from);
  }

  static JdkByteBuffer allocate(int capacity) {
    if (capacity < 0) {
      throw new IllegalArgumentException("capacity < 0: (" + capacity + " < 0)");
    }
    return wrap(new byte[capacity]);
  }

  byte[] array() {
    return bytes;
  }

  int capacity() {
    return bytes.length;
  }

  int remaining() {
    return limit - position;
  }

  boolean hasRemaining() {
    return position < limit;
  }

  JdkByteBuffer order(ByteOrder order) {
    little = order != ByteOrder.BIG_ENDIAN;
    return this;
  }

  int position() {
    return position;
  }

  JdkByteBuffer position(int newPosition) {
    position = within("newPosition", newPosition, "limit", limit);
    return this;
  }

  int limit() {
    return limit;
  }

  JdkByteBuffer limit(int newLimit) {
    limit = within("newLimit", newLimit, "capacity", bytes.length);
    position = Math.min(position, limit);
    return this;
  }

  JdkByteBuffer rewind() {
    position = 0;
    return this;
  }

  JdkByteBuffer flip() {
    limit = position;
    return rewind();
  }

  JdkByteBuffer clear() {
    limit = bytes.length;
    return rewind();
  }

  JdkByteBuffer compact() {
    int kept = remaining();
    System.arraycopy(bytes, position, bytes, 0, kept);
    limit = bytes.length;
    position = kept;
    return this;
  }

  byte get() {
    return (byte) read(next(1, false), 1);
  }

  byte get(int index) {
    return (byte) read(checked(index, 1), 1);
  }

  short getShort() {
    return (short) read(next(2, false), 2);
  }

  short getShort(int index) {
    return (short) read(checked(index, 2), 2);
  }

  char getChar() {
    return (char) read(next(2, false), 2);
  }

  char getChar(int index) {
    return (char) read(checked(index, 2), 2);
  }

  int getInt() {
    return (int) read(next(4, false), 4);
  }

  int getInt(int index) {
    return (int) read(checked(index, 4), 4);
  }

  long getLong() {
    return read(next(8, false), 8);
  }

  long getLong(int index) {
    return read(checked(index, 8), 8);
  }

  float getFloat() {
    return Float.intBitsToFloat((int) read(next(4, false), 4));
  }

  float getFloat(int index) {
    return Float.intBitsToFloat((int) read(checked(index, 4), 4));
  }

  double getDouble() {
    return Double.longBitsToDouble(read(next(8, false), 8));
  }

  double getDouble(int index) {
    return Double.longBitsToDouble(read(checked(index, 8), 8));
  }

  JdkByteBuffer put(byte value) {
    return write(next(1, true), 1, value);
  }

  JdkByteBuffer put(int index, byte value) {
    return write(checked(index, 1), 1, value);
  }

  JdkByteBuffer putShort(short value) {
    return write(next(2, true), 2, value);
  }

  JdkByteBuffer putShort(int index, short value) {
    return write(checked(index, 2), 2, value);
  }

  JdkByteBuffer putChar(char value) {
    return write(next(2, true), 2, value);
  }

  JdkByteBuffer putChar(int index, char value) {
    return write(checked(index, 2), 2, value);
  }

  JdkByteBuffer putInt(int value) {
    return write(next(4, true), 4, value);
  }

  JdkByteBuffer putInt(int index, int value) {
    return write(checked(index, 4), 4, value);
  }

  JdkByteBuffer putLong(long value) {
    return write(next(8, true), 8, value);
  }

  JdkByteBuffer putLong(int index, long value) {
    return write(checked(index, 8), 8, value);
  }

  JdkByteBuffer putFloat(float value) {
    return write(next(4, true), 4, Float.floatToRawIntBits(value));
  }

  JdkByteBuffer putFloat(int index, float value) {
    return write(checked(index, 4), 4, Float.floatToRawIntBits(value));
  }

  JdkByteBuffer putDouble(double value) {
    return write(next(8, true), 8, Double.doubleToRawLongBits(value));
  }

  JdkByteBuffer putDouble(int index, double value) {
    return write(checked(index, 8), 8, Double.doubleToRawLongBits(value));
  }

  private static int within(String name, int value, String bound, int most) {
    if (value > most) {
      throw new IllegalArgumentException(name + " > " + bound + ": (" + value + " > " + most + ")");
    } else if (value < 0) {
      throw new IllegalArgumentException(name + " < 0: (" + value + " < 0)");
    }
    return value;
  }

  private int next(int size, boolean writing) {
    if (remaining() < size) {
      throw writing ? new BufferOverflowException() : new BufferUnderflowException();
    }
    position += size;
    return position - size;
  }

  private int checked(int index, int size) {
    if (index < 0 || index > limit - size) {
      throw new IndexOutOfBoundsException();
    }
    return index;
  }

  private long read(int index, int size) {
    long bits = 0;
    for (int i = 0; i < size; i++) {
      bits |= (bytes[index + i] & 0xFFL) << shift(i, size);
    }
    return bits;
  }

  private JdkByteBuffer write(int index, int size, long bits) {
    for (int i = 0; i < size; i++) {
      bytes[index + i] = (byte) (bits >> shift(i, size));
    }
    return this;
  }

  private int shift(int i, int size) {
    return 8 * (little ? i : size - 1 - i);
  }
}
