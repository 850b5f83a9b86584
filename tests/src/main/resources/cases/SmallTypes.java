package cases;

import dev.kiln.*;
import dev.kiln.math.*;
import dev.kiln.tests.differential.Case;

/** Packed bytes and 16-bit floats, and vectors of which only the parts are aligned. */
class SmallTypes {
  @Kernel static void bytesInPieces(@Index int i, byte[] wide, byte[] many, long[] out) {
    int dot = Bytes.dot(Bytes.loadInt(wide, 6 * i), Bytes.loadInt(wide, 4 * i), Integer.MAX_VALUE - i);
    out[i] = Bytes.loadLong(wide, 10 * i) + Bytes.loadLong(wide, 12 * i) + dot;
    Byte16 bytes = Byte16.load(wide, 2 * i);
    bytes.store(many, 100 * i);
    Bytes.storeInt(many, 100 * i + 18, bytes.dot(Byte16.load(wide, 8 * i)));
    Bytes.storeShort(many, 100 * i + 20, Bytes.loadShort(many, 100 * i + 18));
    Bytes.storeLong(many, 100 * i + 26, Bytes.loadInt(many, 100 * i + 18));
  }

  @Kernel static void realsInPieces(@Index int i, float[] wide, double[] many) {
    Float8.load(wide, 4 * i).add(Float8.load(wide, 6 * i)).toDouble().store(many, 100 * i + 2);
    Float16.load(wide, 8 * i).toDouble().store(many, 100 * i + 12);
  }

  @Kernel static void halves(@Index int i, short[] wide, float[] a, short[] many, byte[] manyBytes) {
    Half.store8(many, 100 * i + 2, Half.load8(wide, 12 * i).min(BFloat16.load8(wide, 8 * i).abs()).toInt().toFloat());
    BFloat16.store4(many, 100 * i + 11, Half.load4(wide, 3 * i));
    many[100 * i + 20] = (short) (Float.floatToRawIntBits(Half.load(wide, i)) >> 13);
    Bytes.storeHalf(manyBytes, 100 * i + 1, a[i]);
    Bytes.storeBFloat16(manyBytes, 100 * i + 4, Bytes.loadHalf(manyBytes, 100 * i + 1));
    BFloat16.store(many, 100 * i + 21, Bytes.loadBFloat16(manyBytes, 100 * i + 4));
  }

  @Case(faults = true)
  @Kernel static void halvesPastTheEnd(@Index int i, short[] a, float[] out) {
    out[i] = Half.load4(a, i).x();
  }

  @Case(group = 16, size = 32)
  @Kernel(group = 16) static void throughLocalMemory(WorkItem item, @Local short[] own, @Local(70) byte[] shared, float[] a, int[] out) {
    int l = item.localId(0);
    Half.store(own, l, a[item.globalId(0)]);
    Bytes.storeInt(shared, 4 * l + 2, own[l] * 40503);
    item.barrier();
    out[item.globalId(0)] = Bytes.dot(Bytes.loadInt(shared, 2 * l), Bytes.loadInt(shared, 4 * l), (int) Half.load4(own, l % 6 * 2).y());
  }
}
