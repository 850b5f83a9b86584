package dev.kiln.kernels.blas;

import dev.kiln.KernelCode;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;

// Twins: double
/** What the kernels of dense and sparse products share. */
@KernelCode
final class FloatSums {
  /** The terms of a sum. */
  interface Terms {
    float at(int index);
  }

  private FloatSums() {}

  /** Adds every {@code step}-th term, with several loads in flight. */
  static float spaced(int from, int to, int step, Terms terms) {
    float sum = 0;
    for (@Unroll(8) int i = from; i < to; i += step) {
      sum += terms.at(i);
    }
    return sum;
  }

  /** Adds neighbouring terms in four sums, so that a CPU need not wait for each addition. */
  static float contiguous(int from, int to, Terms terms) {
    float a = 0;
    float b = 0;
    float c = 0;
    float d = 0;
    int i = from;
    for (; i < to - 3; i += 4) {
      a += terms.at(i);
      b += terms.at(i + 1);
      c += terms.at(i + 2);
      d += terms.at(i + 3);
    }
    for (; i < to; i++) {
      a += terms.at(i);
    }
    return (a + b) + (c + d);
  }

  /**
   * Adds the values of each team of {@code lanes} items, which lie {@code spacing} apart in a group
   * of 256. Both are powers of two. The team's first item gets the sum.
   */
  static float ofTeam(WorkItem item, float[] shared, float value, int lanes, int spacing) {
    int self = item.localId(0);
    float sum = value;
    for (int half = lanes * spacing / 2; half >= spacing; half >>= 1) {
      // An item writes once, in the round in which it drops out, so one barrier a round is enough.
      int place = self & (lanes * spacing - 1);
      if (place >= half && place < 2 * half) {
        shared[self] = sum;
      }
      item.barrier();
      if (place < half) {
        sum += shared[(self + half) & 255];
      }
    }
    return sum;
  }

  /**
   * Sets an element to {@code value + beta * y}, without reading it if beta is 0, and returns that.
   */
  static float update(float[] y, int at, float value, float beta) {
    float result = beta == 0 ? value : value + beta * y[at];
    y[at] = result;
    return result;
  }
}
