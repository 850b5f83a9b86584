package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Names that collide with OpenCL C, with generated code, or with each other once mangled. */
class Hostile {
  static class Range { static int of(int v) { return v + 1; } }

  record uint(int x, float signed, long struct) { int uint() { return x; } }

  record Event(int sizeof) {}

  enum Device { NULL, INFINITY, CLK_LOCAL_MEM_FENCE }

  static final int[] fault = {1, 2};

  static int main(int argc) { return argc + 1; }

  static int barrier(int min) { return min * 2; }

  static int a$b(int v) { return v + 3; }

  static int a_b(int v) { return v + 5; }

  static int größe(int v) { return v + 7; }

  static int grüße(int v) { return v + 11; }

  static int pick(int v) { return 1; }

  static int pick(long v) { return 2; }

  static int pick(int[] v) { return 3; }

  static int pick_1(int v) { return 4; }

  @Kernel static void reserved(@Index int inline, int[] unsigned, int[] __global, int typedef, int image2d_t) {
    int auto = 1, register = 2, extern = 3, union = 4, bool = 5, size_t = 6, uchar16 = 7, read_only = 8, asm = 9, typeof = 10;
    int NULL = 11, INT_MAX = 12, NAN = 13, __LINE__ = 14, _Bool = 15, defined = 16, cl_khr_fp64 = 17, pipe = 18, generic = 19, linux = 20, FP_CONTRACT = 21, vec_step = 22;
    goto_: for (int complex = 0; complex < 2; complex++) { for (;;) { auto += complex; continue goto_; } }
    __global[inline] = unsigned[inline] + typedef + image2d_t + auto + register * extern + union * bool + size_t * uchar16 + read_only * asm + typeof
        + NULL * INT_MAX + NAN * __LINE__ + _Bool * defined + cl_khr_fp64 * pipe + generic * linux + FP_CONTRACT * vec_step;
  }

  @Kernel static void builtIns(@Index int i, float[] sqrt, int[] min, int[] out) {
    int as_int = min[i], as_uint = 2, convert_int_sat = 3, clz = 4, fabs = 5, main = main(i), abs = -6, isnan = 7, atomic_cmpxchg = 8;
    out[i] = Math.min(as_int * as_uint, clz) + (int) Math.sqrt(Math.abs(sqrt[i])) + Integer.numberOfLeadingZeros(convert_int_sat)
        + fabs + barrier(main) + Math.abs(abs) + isnan + min[i / atomic_cmpxchg];
  }

  @Kernel static void generated(@Index int end, int[] a, int a_length, int a_start, int aLength, int[] small, int fault, int end0, int origin, int kiln_fault) {
    int t0 = 1, t1 = 2, tmp = 3, _t0 = 4, a_1 = 5, result = 6, index = small[small[end]];
    a[end] += t0++ + t1++ * tmp++ + _t0 + a_1 + result + index + a_length + a_start + aLength + a.length + fault + end0 + origin + kiln_fault + Hostile.fault[end & 1];
  }

  @Kernel static void größer(@Index int ï, int[] 数, int $, int $$, int __) {
    int é = 1, è = 2, _u00e9 = 3, 𝑥 = 4;
    数[ï] = a$b($) * a_b($$) + größe(é) * grüße(è) + __ + _u00e9 * 𝑥 + pick(ï) + 10 * pick(1L) + 100 * pick(数) + 1000 * pick_1(0);
  }

  @Kernel static void launch(@Index int i, int queue, int launcher, int receiver, int lookup, int arguments, int dev, int java, int[] result) {
    result[i] = Range.of(queue) + launcher + receiver + lookup + arguments + dev + java;
  }

  @Kernel static void types(@Index int i, uint[] values, Event event, Device[] devices) {
    uint uint = values[i];
    values[i] = new uint(uint.uint() + event.sizeof(), uint.signed(), devices[i] == Device.NULL ? uint.struct() : 0);
  }

  @Kernel static void sin(@Index int i, int[] a) { a[i] = a[i / 1] + 1; }

  @Kernel static void sin_checked(@Index int i, int[] a) { a[i] = 2; }

  @Kernel @Reduce(Reduce.Op.SUM) static int max(@Index int i, int[] partials, int[] scratch, int count, int result, int start) { return partials[i] + scratch[i] + count + result + start; }

  static class Inner {
    static class Deeper {
      @Kernel static void kernel(@Index int i, int[] a) { a[i] = main(a[i]); }
    }
  }

  static class Ünï$code {
    @Buffer int[] global = new int[1009];
    int local = 3;

    @Kernel void local(@Index int i, int local) { global[i] = local - this.local; }
  }
}
