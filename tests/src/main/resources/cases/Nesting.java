package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;
import java.util.function.IntUnaryOperator;

/** Calls that pass through one method several times, and yet are no recursion. */
class Nesting {
  static final int N = 4;

  enum Step {
    ONCE { int of(int x) { return x + 1; } },
    TWICE { int of(int x) { return ONCE.of(ONCE.of(x)); } },
    MORE { int of(int x) { return TWICE.of(x) * scale(); } int scale() { return ONCE.of(3); } };
    abstract int of(int x);
    int scale() { return 1; }
  }

  static int call(IntUnaryOperator f, int x) { return f.applyAsInt(x); }
  static IntUnaryOperator then(IntUnaryOperator f, IntUnaryOperator g) { return x -> call(g, call(f, x)); }
  static IntUnaryOperator plusOne(IntUnaryOperator f) { return x -> call(f, x) + 1; }

  @Kernel static void bodies(@Index int i, Step[] steps, int[] out) { out[i] = steps[i].of(i) + Step.MORE.of(i); }

  @Kernel static void combinators(@Index int i, int[] out) {
    IntUnaryOperator square = x -> x * x;
    out[i] = call(plusOne(plusOne(plusOne(plusOne(plusOne(plusOne(square)))))), i)
        + call(then(then(then(then(then(square, x -> x + i), square), square), square), square), i);
  }

  @Case(faults = true)
  @Kernel static void constantMessage(@Index int i) {
    if (i == 3) throw new IllegalStateException(N + 1 + (N > 3 ? " is " : " was ") + (char) ('a' + N) + -N / 3f + (String) "!" + (N == 4));
  }
}
