package dev.kiln;

import dev.kiln.math.Double16;
import dev.kiln.math.Double2;
import dev.kiln.math.Double4;
import dev.kiln.math.Double8;
import dev.kiln.math.Float16;
import dev.kiln.math.Float2;
import dev.kiln.math.Float4;
import dev.kiln.math.Float8;
import dev.kiln.math.Int16;
import dev.kiln.math.Int2;
import dev.kiln.math.Int4;
import dev.kiln.math.Int8;

/**
 * Work-items that can wait for each other and exchange values: a {@linkplain WorkItem group} or a
 * {@link Subgroup}. They are numbered from 0, with dimension 0 changing fastest.
 *
 * <p>All of them must reach each call, as with a barrier; other subgroups need not. Except for a
 * group's barrier, the kernel must also give its {@linkplain Kernel#group group size}. Sums are
 * added in an order that depends only on the sizes of the group and the subgroup, so every device
 * gives the same bits.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
@KernelCode
public interface Peers {
  /** Waits for the others, and makes their writes to local and global arrays visible. */
  void barrier();

  /** The value that another passes. Its number is taken modulo their count, as by floorMod. */
  int shuffle(int value, int from);

  /** The same for longs. */
  default long shuffle(long value, int from) {
    long high = shuffle((int) (value >> 32), from);
    return (high << 32) | (shuffle((int) value, from) & 0xFFFFFFFFL);
  }

  /** The same for floats. */
  default float shuffle(float value, int from) {
    return real(shuffle(bits(value), from));
  }

  /** The same for doubles. */
  default double shuffle(double value, int from) {
    return real(shuffle(bits(value), from));
  }

  /** The sum of all their values. Each gets the same result. */
  default int sum(int value) {
    return Collectives.reduceInts(this, value, Integer::sum);
  }

  /** The same for longs. */
  default long sum(long value) {
    return Collectives.reduceLongs(this, value, Long::sum);
  }

  /** The same for floats. */
  default float sum(float value) {
    return real(Collectives.reduceInts(this, bits(value), (a, b) -> bits(real(a) + real(b))));
  }

  /** The same for doubles. */
  default double sum(double value) {
    return real(Collectives.reduceLongs(this, bits(value), (a, b) -> bits(real(a) + real(b))));
  }

  /** The sum of each component. */
  default Int2 sum(Int2 value) {
    return new Int2(sum(value.x()), sum(value.y()));
  }

  /** The sum of each component. */
  default Int4 sum(Int4 value) {
    return Int4.of(sum(value.low()), sum(value.high()));
  }

  /** The sum of each component. */
  default Int8 sum(Int8 value) {
    return Int8.of(sum(value.low()), sum(value.high()));
  }

  /** The sum of each component. */
  default Int16 sum(Int16 value) {
    return Int16.of(sum(value.low()), sum(value.high()));
  }

  /** The sum of each component. */
  default Float2 sum(Float2 value) {
    return new Float2(sum(value.x()), sum(value.y()));
  }

  /** The sum of each component. */
  default Float4 sum(Float4 value) {
    return Float4.of(sum(value.low()), sum(value.high()));
  }

  /** The sum of each component. */
  default Float8 sum(Float8 value) {
    return Float8.of(sum(value.low()), sum(value.high()));
  }

  /** The sum of each component. */
  default Float16 sum(Float16 value) {
    return Float16.of(sum(value.low()), sum(value.high()));
  }

  /** The sum of each component. */
  default Double2 sum(Double2 value) {
    return new Double2(sum(value.x()), sum(value.y()));
  }

  /** The sum of each component. */
  default Double4 sum(Double4 value) {
    return Double4.of(sum(value.low()), sum(value.high()));
  }

  /** The sum of each component. */
  default Double8 sum(Double8 value) {
    return Double8.of(sum(value.low()), sum(value.high()));
  }

  /** The sum of each component. */
  default Double16 sum(Double16 value) {
    return Double16.of(sum(value.low()), sum(value.high()));
  }

  /** The least of all their values, by {@link Math#min}. */
  default int min(int value) {
    return Collectives.reduceInts(this, value, Math::min);
  }

  /** The same for longs. */
  default long min(long value) {
    return Collectives.reduceLongs(this, value, Math::min);
  }

  /** The same for floats. */
  default float min(float value) {
    return real(
        Collectives.reduceInts(this, bits(value), (a, b) -> bits(Math.min(real(a), real(b)))));
  }

  /** The same for doubles. */
  default double min(double value) {
    return real(
        Collectives.reduceLongs(this, bits(value), (a, b) -> bits(Math.min(real(a), real(b)))));
  }

  /** The greatest of all their values, by {@link Math#max}. */
  default int max(int value) {
    return Collectives.reduceInts(this, value, Math::max);
  }

  /** The same for longs. */
  default long max(long value) {
    return Collectives.reduceLongs(this, value, Math::max);
  }

  /** The same for floats. */
  default float max(float value) {
    return real(
        Collectives.reduceInts(this, bits(value), (a, b) -> bits(Math.max(real(a), real(b)))));
  }

  /** The same for doubles. */
  default double max(double value) {
    return real(
        Collectives.reduceLongs(this, bits(value), (a, b) -> bits(Math.max(real(a), real(b)))));
  }

  /** The sum of the values of this item and of those before it. */
  default int inclusiveSum(int value) {
    return Collectives.scanInts(this, value, true, Integer::sum);
  }

  /** The same for longs. */
  default long inclusiveSum(long value) {
    return Collectives.scanLongs(this, value, true, Long::sum);
  }

  /** The same for floats. */
  default float inclusiveSum(float value) {
    return real(Collectives.scanInts(this, bits(value), true, (a, b) -> bits(real(a) + real(b))));
  }

  /** The same for doubles. */
  default double inclusiveSum(double value) {
    return real(Collectives.scanLongs(this, bits(value), true, (a, b) -> bits(real(a) + real(b))));
  }

  /** The sum of the values of the items before this one; 0 for the first. */
  default int exclusiveSum(int value) {
    return Collectives.scanInts(this, value, false, Integer::sum);
  }

  /** The same for longs. */
  default long exclusiveSum(long value) {
    return Collectives.scanLongs(this, value, false, Long::sum);
  }

  /** The same for floats. */
  default float exclusiveSum(float value) {
    return real(Collectives.scanInts(this, bits(value), false, (a, b) -> bits(real(a) + real(b))));
  }

  /** The same for doubles. */
  default double exclusiveSum(double value) {
    return real(Collectives.scanLongs(this, bits(value), false, (a, b) -> bits(real(a) + real(b))));
  }

  private static int bits(float value) {
    return Float.floatToRawIntBits(value);
  }

  private static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }

  private static float real(int bits) {
    return Float.intBitsToFloat(bits);
  }

  private static double real(long bits) {
    return Double.longBitsToDouble(bits);
  }
}
