package dev.kiln.tests.aparapi;

import com.aparapi.Kernel;
import dev.kiln.Buffer;
import dev.kiln.KernelCode;
import dev.kiln.Local;
import dev.kiln.compiler.type.Constant;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Kernels as users of Aparapi write them, with Kiln's annotations added. */
final class Classes {
  private Classes() {}

  /** Gives the tests one way to read every class's results. */
  @KernelCode
  abstract static class Base extends Kernel {
    @Buffer final int[] out;

    Base(int length) {
      out = new int[length];
    }

    int[] results() {
      return out;
    }
  }

  static class Saxpy extends Base {
    @Buffer final int[] x;
    int a = 3;

    Saxpy(int n) {
      super(n);
      x = IntStream.range(0, n).toArray();
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      int i = getGlobalId();
      out[i] += a * x[i] + abs(a - 5);
    }
  }

  static class Bodies extends Base {
    static final class Body {
      int x;
    }

    final Body[] bodies;

    Bodies(int n) {
      super(n);
      bodies = IntStream.range(0, n).mapToObj(i -> new Body()).toArray(Body[]::new);
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      int i = getGlobalId();
      bodies[i].x += i + getPassId();
      localBarrier();
    }

    @Override
    int[] results() {
      return Arrays.stream(bodies).mapToInt(body -> body.x).toArray();
    }
  }

  static class Ids extends Base {
    Ids(int items) {
      super(18 * items);
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      int row = getGlobalId(2) * getGlobalSize(1) + getGlobalId(1);
      int item = row * getGlobalSize() + getGlobalId();
      for (int d = 0; d < 3; d++) {
        int at = 18 * item + 6 * d;
        out[at] = getGlobalId(d);
        out[at + 1] = getLocalId(d);
        out[at + 2] = getGroupId(d);
        out[at + 3] = getGlobalSize(d);
        out[at + 4] = getLocalSize(d);
        out[at + 5] = getNumGroups(d);
      }
    }
  }

  /** Each pass reads what other groups wrote in the one before. */
  static class Passes extends Base {
    Passes(int n) {
      super(2 * n);
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      int i = getGlobalId();
      int n = getGlobalSize();
      int from = getPassId() % 2 * n;
      out[n - from + i] = 3 * out[from + n - 1 - i] + i + getPassId();
    }
  }

  static class Sums extends Base {
    @Local private final int[] sums = new int[8];
    private final int[] mirror_$local$ = new int[8];
    @Constant private final int[] weights = {2, 3, 5};
    private final int[] bias_$constant$ = {7};

    Sums(int groups) {
      super(groups);
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      int l = getLocalId();
      mirror_$local$[l] = weights[getGlobalId() % 3] * getGlobalId();
      localGlobalBarrier();
      sums[l] = mirror_$local$[getLocalSize() - 1 - l] * l + bias_$constant$[0];
      for (int step = getLocalSize() / 2; step > 0; step >>= 1) {
        localBarrier();
        if (l < step) {
          sums[l] += sums[l + step];
        }
      }
      if (l == 0) {
        out[getGroupId()] += sums[0];
      }
      globalBarrier();
    }
  }

  /** Aparapi's Java mode shares a private array between threads, unless a method replaces it. */
  static class Median extends Base {
    @PrivateMemorySpace(5)
    int[] window = new int[5];

    int[] spare_$private$2 = new int[2];

    Median(int n) {
      super(n);
    }

    @NoCL
    void takeOwnArrays() {
      window = new int[5];
      spare_$private$2 = new int[2];
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      takeOwnArrays();
      int i = getGlobalId();
      for (int k = 0; k < 5; k++) {
        window[k] = (i + k) * 37 % 11;
      }
      for (int k = 0; k < 16; k++) {
        spare_$private$2[0] = min(window[k % 4], window[k % 4 + 1]);
        spare_$private$2[1] = max(window[k % 4], window[k % 4 + 1]);
        window[k % 4] = spare_$private$2[0];
        window[k % 4 + 1] = spare_$private$2[1];
      }
      out[i] = window[2];
    }
  }

  /** Relies on what only Kiln gives: each item's own array, zeroed. */
  static class Zeros extends Base {
    @PrivateMemorySpace(3)
    private final int[] own = {9, 9, 9};

    Zeros(int n) {
      super(n);
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      int i = getGlobalId();
      own[i % 3] += i;
      out[i] = own[0] + own[1] + own[2];
    }
  }

  static class Counters extends Base {
    @Buffer AtomicInteger[] shared = atomics(9);
    @Buffer AtomicInteger[] own;

    Counters(int n) {
      super(n + 1);
      own = atomics(n);
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      int i = getGlobalId();
      atomicAdd(out, 0, i);
      atomicAdd(shared[0], i);
      atomicSub(shared[1], i);
      atomicInc(shared[2]);
      atomicDec(shared[3]);
      atomicMin(shared[4], 7 - i);
      atomicMax(shared[5], i);
      atomicAnd(shared[6], ~(i & 2));
      atomicOr(shared[7], i << 4);
      atomicXor(shared[8], i * i);
      int old = atomicXchg(own[i], 5) + atomicCmpXchg(own[i], 4, 9) + atomicCmpXchg(own[i], 5, i);
      atomicSet(own[i], atomicGet(own[i]) * 2);
      out[i + 1] = old;
    }

    @Override
    int[] results() {
      IntStream counts =
          Stream.of(shared, own).flatMap(Arrays::stream).mapToInt(AtomicInteger::get);
      return IntStream.concat(IntStream.of(out), counts).toArray();
    }
  }

  static class Histogram extends Base {
    @Local final AtomicInteger[] bins = atomics(4);

    Histogram() {
      super(4);
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      int l = getLocalId();
      if (l < 4) {
        atomicSet(bins[l], 0);
      }
      localBarrier();
      atomicInc(bins[getGlobalId() * getGlobalId() % 7 % 4]);
      localBarrier();
      if (l < 4) {
        atomicAdd(out, l, atomicGet(bins[l]));
      }
    }
  }

  /** Passes atomics around and chooses between them, and overrides a function of Aparapi's. */
  static class Choices extends Base {
    @Buffer final AtomicInteger[] even = atomics(3);
    @Buffer final AtomicInteger[] odd = atomics(2);

    Choices() {
      super(0);
    }

    @Override
    protected int abs(int n) {
      return 100 * n;
    }

    void bump(AtomicInteger counter, int by) {
      atomicAdd(counter, abs(by));
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      int i = getGlobalId();
      AtomicInteger chosen = even[i % even.length];
      if (i % 2 == 1) {
        chosen = odd[i / 2 % 2];
      }
      bump(chosen, i);
      for (AtomicInteger each : odd) {
        atomicInc(each);
      }
    }

    @Override
    int[] results() {
      return new int[] {even[0].get(), even[1].get(), even[2].get(), odd[0].get(), odd[1].get()};
    }
  }

  private static AtomicInteger[] atomics(int length) {
    return IntStream.range(0, length).mapToObj(AtomicInteger::new).toArray(AtomicInteger[]::new);
  }
}
