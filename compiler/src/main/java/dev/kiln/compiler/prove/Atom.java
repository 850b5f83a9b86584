package dev.kiln.compiler.prove;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An integer that is not a sum of others. It has one value wherever it is in scope. */
final class Atom {
  final int number;
  final Bound low;
  final Bound high;

  /** Whether it is its bounds. */
  final boolean exact;

  /** For a loop counter that starts at its lower bound: what it grows by. */
  @Nullable Bound stride;

  /** For a product: its two factors, which a later guard may narrow. */
  List<Known> factors = List.of();

  Atom(int number, Bound low, Bound high, boolean exact) {
    this.number = number;
    this.low = low;
    this.high = high;
    this.exact = exact;
  }
}
