package dev.kiln.compiler.merge;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Numbers the atoms of sums, and knows which sums are aligned for a vector. */
final class Atoms {
  /** The elements of a vector. */
  static final int WIDTH = 4;

  private final List<Expr> list = new ArrayList<>();
  private final Map<Expr, Integer> numbers = new HashMap<>();
  private final Kernel kernel;
  private final Predicate<Expr.Host> isMultiple;

  /** The numbers of the host's that vectors need to be multiples of their width. */
  final Set<Expr.Host> multiples = new LinkedHashSet<>();

  Atoms(Kernel kernel, Predicate<Expr.Host> isMultiple) {
    this.kernel = kernel;
    this.isMultiple = isMultiple;
  }

  /** The value never changes. */
  Sum of(Expr value) {
    if (value instanceof Expr.Literal literal && value.type() == Primitive.INT) {
      return Sum.of((int) literal.value().bits());
    }
    return Sum.atom(
        numbers.computeIfAbsent(
            value,
            unused -> {
              list.add(value);
              return list.size() - 1;
            }));
  }

  /** Its arithmetic wraps, since it may run where the kernel's own would not. */
  Expr code(Sum sum) {
    List<Expr> terms = new ArrayList<>();
    sum.products()
        .forEach(
            (atoms, factor) -> {
              Expr product =
                  atoms.stream()
                      .map(list::get)
                      .reduce((a, b) -> Build.binary(Operator.MULTIPLY, a, b))
                      .orElseThrow();
              terms.add(
                  factor == 1
                      ? product
                      : Build.binary(Operator.MULTIPLY, product, Build.integer(factor)));
            });
    if (sum.constant() != 0 || terms.isEmpty()) {
      terms.add(Build.integer(sum.constant()));
    }
    return terms.stream().reduce((a, b) -> Build.binary(Operator.ADD, a, b)).orElseThrow();
  }

  /** The index of the vector that holds an element, if the sum's products are aligned. */
  static Sum vectorOf(Sum index) {
    return index.at(index.constant() & -WIDTH);
  }

  /**
   * Whether an index is aligned but for its constant, and if so, relies on that.
   *
   * @param whole whether the array must also end with a whole vector
   */
  boolean align(Memory memory, Sum index, boolean whole) {
    if (!kernel.isFlatBuffer(memory)) {
      return false;
    }
    List<Expr.Host> needed = new ArrayList<>(List.of(Expr.Host.of(Expr.Host.Kind.START, memory)));
    if (whole) {
      needed.add(Expr.Host.of(Expr.Host.Kind.LENGTH, memory));
    }
    for (Map.Entry<List<Integer>, Integer> product : index.products().entrySet()) {
      if (product.getValue() % WIDTH != 0) {
        Optional<Expr.Host> multiple =
            product.getKey().stream()
                .map(list::get)
                .filter(Expr.Host.class::isInstance)
                .map(Expr.Host.class::cast)
                .filter(isMultiple)
                .findFirst();
        if (multiple.isEmpty()) {
          return false;
        }
        needed.add(multiple.get());
      }
    }
    boolean aligned = needed.stream().allMatch(isMultiple);
    multiples.addAll(aligned ? needed : List.of());
    return aligned;
  }
}
