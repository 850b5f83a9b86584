package dev.kiln.runtime.check;

import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.jtp.JtpStorage;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BinaryOperator;

/** Combines the items' results in pairs, which keeps the rounding error of a float sum small. */
final class Partials {
  /** An array of one element, in which an item leaves its result. */
  final Object next;

  private final BinaryOperator<Object> combine;

  /** One result for each bit of the count, the latest first. */
  private final Deque<Object> results = new ArrayDeque<>();

  private long count;

  Partials(Class<?> type, BinaryOperator<Object> combine) {
    this.combine = combine;
    next = Array.newInstance(type, 1);
  }

  void take() {
    results.push(Array.get(next, 0));
    for (int pairs = Long.numberOfTrailingZeros(++count); pairs > 0; pairs--) {
      joinLatest();
    }
  }

  void store(Launch.Operand target) {
    while (results.size() > 1) {
      joinLatest();
    }
    ((JtpStorage) target.storage()).set(target.placement().from(), results.pop());
  }

  private void joinLatest() {
    Object right = results.pop();
    results.push(combine.apply(results.pop(), right));
  }
}
