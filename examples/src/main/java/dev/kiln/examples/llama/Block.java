package dev.kiln.examples.llama;

import dev.kiln.KernelCode;
import dev.kiln.math.Bytes;
import dev.kiln.math.Float4;
import dev.kiln.math.Half;
import dev.kiln.math.Int2;
import dev.kiln.math.Int4;
import dev.kiln.math.Int8;

/**
 * 32 weights of any quantised format, in registers. Each is a signed byte times a scale, plus the
 * shift. The first 16 have the low scale, and the others the high one.
 */
@KernelCode
record Block(Int8 bytes, float lowScale, float highScale, float shift) {
  private static final int ONES = 0x01010101;

  /** Weights {@code 32 * b} and on, of a {@link Matrix}. */
  static Block load(Format format, int[] bodies, short[] heads, int b) {
    return switch (format) {
      case Q4_0 -> centred(nibbles(bodies, b), 4, Half.load(heads, b), Half.load(heads, b));
      case Q4_1 ->
          shifted(nibbles(bodies, b), Half.load(heads, 2 * b), Half.load(heads, 2 * b + 1));
      case Q5_0 -> {
        float scale = Half.load(heads, 3 * b);
        yield centred(nibbles(bodies, b).or(fifthBits(heads, 3 * b + 1)), 5, scale, scale);
      }
      case Q5_1 -> {
        Int8 bytes = nibbles(bodies, b).or(fifthBits(heads, 4 * b + 2));
        yield shifted(bytes, Half.load(heads, 4 * b), Half.load(heads, 4 * b + 1));
      }
      case Q8_0 -> shifted(eight(bodies, 8 * b), Half.load(heads, b), 0);
      case Q4_K, Q5_K -> fourOrFiveK(format, bodies, b >> 3, b & 7);
      default -> sixK(bodies, heads, b >> 3, b & 7);
    };
  }

  /** Weights {@code 4 * i} and on, in any format. */
  static Float4 four(Format format, int[] bodies, short[] heads, int i) {
    if (format == Format.F32) {
      return Float4.fromBits(Int4.load(bodies, 4 * i));
    } else if (format == Format.F16) {
      Int2 pairs = Int2.load(bodies, 2 * i);
      return new Float4(
          half(pairs.x()), half(pairs.x() >> 16), half(pairs.y()), half(pairs.y() >> 16));
    }
    Block block = load(format, bodies, heads, i >> 3);
    float scale = (i & 7) < 4 ? block.lowScale : block.highScale;
    return Bytes.unpack(block.bytes.get(i & 7)).toFloat().mul(scale).add(block.shift);
  }

  /**
   * Weight {@code 8 * eighth + i}. A tile decodes eight at a time, so their loads are made once.
   */
  static float weight(Format format, int[] bodies, short[] heads, int eighth, int i) {
    if (format == Format.Q4_0) {
      int word = bodies[4 * (eighth >> 2) + 2 * (eighth & 1) + (i >> 2)] >> (2 * (eighth & 2));
      // An integer in the fraction of 2^23 needs no conversion.
      float biased = Float.intBitsToFloat(0x4B000000 | ((word >> (8 * (i & 3))) & 15));
      return (biased - (0x1p23f + 8)) * Half.load(heads, eighth >> 2);
    }
    return four(format, bodies, heads, 2 * eighth + (i >> 2)).get(i & 3);
  }

  /** The dot products of each eight weights with signed bytes. */
  Float4 dot(Format format, Int8 others) {
    Float4 sums = dots(bytes, others).mul(new Float4(lowScale, lowScale, highScale, highScale));
    return format.shifted() ? sums.add(dots(Int8.splat(ONES), others).mul(shift)) : sums;
  }

  private static Float4 dots(Int8 a, Int8 b) {
    return new Float4(
        Bytes.dot(a.s0(), b.s0(), Bytes.dot(a.s1(), b.s1(), 0)),
        Bytes.dot(a.s2(), b.s2(), Bytes.dot(a.s3(), b.s3(), 0)),
        Bytes.dot(a.s4(), b.s4(), Bytes.dot(a.s5(), b.s5(), 0)),
        Bytes.dot(a.s6(), b.s6(), Bytes.dot(a.s7(), b.s7(), 0)));
  }

  private static Block fourOrFiveK(Format format, int[] bodies, int block, int eighth) {
    int at = (format == Format.Q4_K ? 36 : 44) * block;
    Int4 start = Int4.load(bodies, at);
    Int4 packed = start.shiftRight(8 * (eighth & 3));
    int scale = eighth < 4 ? packed.y() & 63 : (packed.w() & 15) | ((packed.y() >> 2) & 48);
    int least = eighth < 4 ? packed.z() & 63 : ((packed.w() >> 4) & 15) | ((packed.z() >> 2) & 48);
    int lowAt = at + (format == Format.Q4_K ? 4 : 12) + 8 * (eighth >> 1);
    Int8 bytes = bits(eight(bodies, lowAt), 4 * (eighth & 1), 15);
    if (format == Format.Q5_K) {
      bytes = bytes.or(bits(eight(bodies, at + 4), eighth, 1).shiftLeft(4));
    }
    return shifted(bytes, half(start.x()) * scale, -half(start.x() >> 16) * least);
  }

  private static Block sixK(int[] bodies, short[] heads, int block, int eighth) {
    int at = 52 * block;
    Int8 low =
        bits(eight(bodies, at + 16 * (eighth >> 2) + 8 * (eighth & 1)), 2 * (eighth & 2), 15);
    Int8 high = bits(eight(bodies, at + 32 + 8 * (eighth >> 2)), 2 * (eighth & 3), 3);
    int scales = bodies[at + 48 + (eighth >> 1)] >> (16 * (eighth & 1));
    float scale = Half.load(heads, block);
    return centred(
        low.or(high.shiftLeft(4)), 6, scale * (byte) scales, scale * (byte) (scales >> 8));
  }

  /** At the top of a byte, a number less half its range needs only its first bit flipped. */
  private static Block centred(Int8 numbers, int bits, float lowScale, float highScale) {
    float unit = 1f / (1 << (8 - bits));
    return new Block(
        numbers.shiftLeft(8 - bits).xor(ONES << 7), lowScale * unit, highScale * unit, 0);
  }

  private static Block shifted(Int8 bytes, float scale, float shift) {
    return new Block(bytes, scale, scale, shift);
  }

  private static Int8 nibbles(int[] bodies, int b) {
    Int4 packed = Int4.load(bodies, 4 * b);
    return Int8.of(packed, packed.shiftRight(4)).and(15 * ONES);
  }

  /** The multiplication spreads four bits over four bytes. */
  private static Int8 fifthBits(short[] heads, int at) {
    int a = heads[at];
    int b = heads[at + 1];
    Int8 fours = new Int8(a, a >> 4, a >> 8, a >> 12, b, b >> 4, b >> 8, b >> 12).and(15);
    return fours.mul(0x204081).and(ONES).shiftLeft(4);
  }

  private static Int8 bits(Int8 bytes, int from, int mask) {
    return bytes.shiftRightUnsigned(from).and(mask * ONES);
  }

  /** Bodies are aligned for loads of 16 bytes, but not of 32. */
  private static Int8 eight(int[] bodies, int at) {
    return Int8.of(Int4.load(bodies, at), Int4.load(bodies, at + 4));
  }

  private static float half(int bits) {
    return Half.toFloat((short) bits);
  }
}
