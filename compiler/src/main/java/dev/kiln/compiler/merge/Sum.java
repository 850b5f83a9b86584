package dev.kiln.compiler.merge;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A value as a sum of products of numbered atoms, so that equal indexes compare equal however they
 * were written. It wraps as an int does. A value of any other type is a single atom.
 *
 * @param products the factor, which is not zero, of each sorted list of atoms
 */
record Sum(Map<List<Integer>, Integer> products, int constant) {
  static Sum of(int constant) {
    return new Sum(Map.of(), constant);
  }

  static Sum atom(int number) {
    return new Sum(Map.of(List.of(number), 1), 0);
  }

  /** The same with another constant. */
  Sum at(int other) {
    return new Sum(products, other);
  }

  Sum plus(Sum other) {
    Map<List<Integer>, Integer> all = new LinkedHashMap<>(products);
    other.products.forEach((atoms, factor) -> add(all, atoms, factor));
    return new Sum(all, constant + other.constant);
  }

  Sum times(Sum other) {
    Map<List<Integer>, Integer> all = new LinkedHashMap<>();
    other.products.forEach((atoms, factor) -> add(all, atoms, factor * constant));
    products.forEach(
        (atoms, factor) -> {
          add(all, atoms, factor * other.constant);
          other.products.forEach(
              (more, by) ->
                  add(
                      all,
                      Stream.concat(atoms.stream(), more.stream()).sorted().toList(),
                      factor * by));
        });
    return new Sum(all, constant * other.constant);
  }

  /** How many atoms it takes to write. */
  int size() {
    return products.keySet().stream().mapToInt(List::size).sum();
  }

  private static void add(Map<List<Integer>, Integer> all, List<Integer> atoms, int factor) {
    if (all.merge(atoms, factor, Integer::sum) == 0) {
      all.remove(atoms);
    }
  }
}
