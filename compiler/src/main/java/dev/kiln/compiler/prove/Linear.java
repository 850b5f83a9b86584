package dev.kiln.compiler.prove;

import java.util.Comparator;
import java.util.SortedMap;
import java.util.TreeMap;

/** A constant plus multiples of atoms, in the mathematical integers. */
record Linear(SortedMap<Atom, Long> factors, long constant) {
  private static final Comparator<Atom> ORDER = Comparator.comparingInt(atom -> atom.number);

  static Linear of(long constant) {
    return new Linear(new TreeMap<>(ORDER), constant);
  }

  static Linear of(Atom atom) {
    Linear form = of(0);
    form.factors.put(atom, 1L);
    return form;
  }

  Linear plus(long amount) {
    return new Linear(factors, constant + amount);
  }

  Linear plus(Linear other, long times) {
    SortedMap<Atom, Long> sum = new TreeMap<>(factors);
    other.factors.forEach((atom, factor) -> sum.merge(atom, factor * times, Long::sum));
    sum.values().removeIf(factor -> factor == 0);
    return new Linear(sum, constant + other.constant * times);
  }

  Linear minus(Linear other) {
    return plus(other, -1);
  }

  Linear times(long factor) {
    return of(0).plus(this, factor);
  }

  boolean isConstant() {
    return factors.isEmpty();
  }

  /** Whether all its numbers fit an int, so that one more operation cannot overflow a long. */
  boolean isSmall() {
    return constant == (int) constant
        && factors.values().stream().allMatch(factor -> factor == factor.intValue());
  }

  /** The number of atoms that are not exact. */
  int unknowns() {
    int count = 0;
    for (Atom atom : factors.keySet()) {
      count += atom.exact ? 0 : 1;
    }
    return count;
  }
}
