package cases;

import dev.kiln.*;
import dev.kiln.math.*;
import dev.kiln.tests.differential.Case;

/** The types and functions of dev.kiln.math. */
class Vectors {
  record Particle(byte tag, Float4 at, Double2 speed, Byte2 flags) {}

  @Kernel static void floats(@Index int i, int n, float[] a, float[] b, float[] many) {
    int o = 100 * i;
    Float4 p = Float4.load(a, i % (n - 3)), q = Float4.load(b, i % (n - 3));
    p.add(q).mul(p).sub(0.1f).store(many, o + 1);
    p.div(q).store(many, o + 5);
    p.rem(q).store(many, o + 9);
    p.min(q).store(many, o + 13);
    p.max(q).negate().store(many, o + 17);
    p.abs().sqrt().store(many, o + 21);
    p.fma(q, p).store(many, o + 25);
    p.floor().add(q.ceil()).add(q.rint()).store(many, o + 29);
    Float4.select(p.ne(q).and(p.lt(q).not()), p, q).store(many, o + 33);
    p.cross(q).store(many, o + 37);
    p.normalize().store(many, o + 41);
    p.shuffle(new Int4(i, -i, 2, 7)).with(i & 3, 9).store(many, o + 45);
    Float4.of(p.high(), q.low()).toInt().toFloat().store(many, o + 49);
    many[o + 53] = p.dot(q) + p.length();
    many[o + 54] = p.minLane() - q.maxLane() + p.get(i & 3) + q.w();
  }

  @Kernel static void wideReals(@Index int i, float[] wide, double[] wideToo, double[] many) {
    int o = 100 * i;
    Float16 p = Float16.load(wide, 16 * i);
    Double16 q = Double16.load(wideToo, 15 * i);
    Double16.select(q.ge(p.toDouble()), q.mul(q), q.div(3)).store(many, o);
    p.mul(q.toFloat()).high().toDouble().max(q.low()).store(many, o + 16);
    q.toByte().toInt().add(q.toInt()).toDouble().store(many, o + 24);
    q.high().low().high().sqrt().store(many, o + 40);
    many[o + 42] = p.sum() + q.dot(q) + p.s15() + p.low().low().low().y();
  }

  @Kernel static void ints(@Index int i, int n, int[] a, int[] b, int[] many) {
    int o = 100 * i;
    Int8 p = Int8.load(a, i % (n - 7)), q = Int8.load(b, i % (n - 7));
    p.mul(q).add(p).sub(Integer.MAX_VALUE).store(many, o);
    p.div(q.or(1)).store(many, o + 8);
    p.rem(q.or(1)).store(many, o + 16);
    p.abs().max(q.negate()).store(many, o + 24);
    p.shiftLeft(i).xor(p.shiftRight(-i)).xor(q.shiftRightUnsigned(i)).store(many, o + 32);
    Int8.select(q, p, p.add(1).gt(p)).shuffle(q).store(many, o + 40);
    many[o + 48] = p.dot(q) + p.sum() + (p.le(q).all() ? 1 : 0) + (q.and(2).any() ? 2 : 0);
  }

  @Kernel static void bytes(@Index int i, byte[] wide, byte[] wideToo, byte[] many, int[] out) {
    int o = 100 * i;
    Byte16 p = Byte16.load(wide, 15 * i), q = Byte16.load(wideToo, 16 * i);
    p.mul(q).add(p).abs().store(many, o + 1);
    p.div(q.or((byte) 1)).store(many, o + 17);
    p.shiftLeft(i).xor(p.shiftRight(i)).xor(q.shiftRightUnsigned(i)).store(many, o + 33);
    Byte16.select(p.lt(q), p, q.negate()).store(many, o + 49);
    out[i] = p.dot(q) + p.sum() + q.toUnsignedInt().sum() + p.low().low().toFloat().toBits().x();
  }

  @Kernel static void asValues(@Index int i, Float4 wind, Float2[] points, Particle[] particles) {
    Particle p = particles[i];
    Float4[] both = {wind, p.at()};
    particles[i] = new Particle(p.tag(), both[i & 1].add(Float4.of(points[i], points[i])), p.speed().mul(2), p.flags().not());
    points[i] = wind.high();
  }

  static Int4 plus(Int4 a, Int4 b) { return a.add(b); }

  static Int4 zeros() { return Int4.splat(0); }

  @Kernel @Reduce(combine = "plus", identity = "zeros") static Int4 reduced(@Index int i, int[] wide) { return Int4.load(wide, 4 * i); }

  @Case(group = 8)
  @Kernel static void inLocalMemory(WorkItem item, @Local(33) float[] shared, @Local(8) Float4[] vectors, float[] wide, float[] many) {
    int i = item.globalId(0), l = item.localId(0);
    float[] own = new float[5];
    Float4.load(wide, 4 * i).store(shared, 4 * l + 1);
    vectors[l] = Float4.splat(l);
    item.barrier();
    Float4.load(shared, 29 - 4 * l).add(vectors[l ^ 1]).store(own, 1);
    Float4.load(own, l & 1).store(many, 100 * i);
  }

  @Kernel static void halves(@Index int i, int n, short[] a, float[] f, short[] many, float[] out) {
    out[i] = Half.load(a, i) + Half.load4(a, i % (n - 3)).sum();
    many[100 * i] = Half.fromFloat(f[i] == f[i] ? f[i] : 65519.9f);
    Half.store4(many, 100 * i + 1, new Float4(i * 0x1p-25f, 2048 + i, -65504 - i, 1f / i));
  }

  @Kernel static void packed(@Index int i, byte[] wide, long[] l, byte[] many, double[] out) {
    int at = 15 * i, o = 100 * i + i % 8;
    out[i] = Bytes.loadDouble(wide, at) + Bytes.loadFloat(wide, at + 1) + Bytes.loadHalf(wide, at + 2);
    Bytes.storeLong(many, o, Bytes.loadLong(wide, at + 3) ^ l[i]);
    Bytes.storeInt(many, o + 8, Bytes.dot(Bytes.loadInt(wide, at), (int) l[i], Bytes.pack(Bytes.unpack(i).negate())));
    Bytes.storeShort(many, o + 12, Bytes.loadShort(wide, at + 5));
    Bytes.storeDouble(many, o + 14, i * 0.1);
  }

  @Kernel static void random(@Index int i, long seed, double[] many) {
    Philox.bits(seed, i, 0).toDouble().store(many, 100 * i);
    Philox.uniform(seed, i, 1L << 33).toDouble().store(many, 100 * i + 4);
    Philox.normal(seed, -i, 2).toDouble().store(many, 100 * i + 8);
    Philox.uniformDouble(seed, i, 3).store(many, 100 * i + 12);
  }

  @Kernel static void exactFunctions(@Index int i, float[] a, float[] b, float[] many) {
    many[100 * i] = FloatMath.clamp(a[i], -1, b[i]);
    many[100 * i + 1] = FloatMath.mix(a[i], b[i], 0.3f);
    many[100 * i + 2] = FloatMath.select(a[i] < b[i], a[i], b[i]);
  }

  @Case(ulps = 4)
  @Kernel static void closeFunctions(@Index int i, float[] unit, float[] many) {
    many[100 * i] = FloatMath.rsqrt(unit[i]);
    FloatMath.sincos(unit[i]).store(many, 100 * i + 1);
  }

  @Case(faults = true)
  @Kernel static void lastLaneIsOutside(@Index int i, float[] a, float[] out) { if (i < a.length - 2) out[i] = Float4.load(a, i).x(); }

  @Case(faults = true)
  @Kernel static void offsetOverflows(@Index int i, byte[] a, long[] out) { out[i] = Bytes.loadLong(a, i == 7 ? Integer.MAX_VALUE - 3 : 0); }

  @Case(faults = true)
  @Kernel static void zeroLane(@Index int i, int[] small, int[] out) { out[i] = Int2.splat(9).div(new Int2(1, small[i])).x(); }

  @Case(faults = true)
  @Kernel static void badLane(@Index int i, int[] small, int[] out) { out[i] = Int8.splat(i).get(small[i]); }

  @Kernel static void storesThatDoNotFitWriteNothing(@Index int i, long[] out) {
    byte[] bytes = new byte[8];
    short[] halves = new short[9];
    try { Bytes.storeInt(bytes, i % 12 - 2, 0x01020304); } catch (ArrayIndexOutOfBoundsException e) { bytes[0] = 9; }
    try { Half.store4(halves, i % 11, Float4.splat(1)); } catch (ArrayIndexOutOfBoundsException e) { halves[0] = 5; }
    try { BFloat16.store8(halves, i % 7, Float8.splat(2)); } catch (ArrayIndexOutOfBoundsException e) { halves[1] = 7; }
    out[i] = Bytes.loadLong(bytes, 0) + halves[0] + halves[1] + halves[8];
  }
}
