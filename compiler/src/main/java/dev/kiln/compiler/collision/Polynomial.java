package dev.kiln.compiler.collision;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sum of products of symbols. It wraps as an int does, so it equals the value that it stands for
 * in its low 32 bits.
 *
 * @param coefficients for each product, whose symbols are in the order of their numbers
 */
record Polynomial(Map<List<Symbol>, Integer> coefficients) {
  static final Polynomial ZERO = new Polynomial(Map.of());
  static final Polynomial ONE = of(1);

  static Polynomial of(int constant) {
    return of(List.of(), constant);
  }

  static Polynomial of(Symbol symbol) {
    return of(List.of(symbol), 1);
  }

  static Polynomial of(List<Symbol> product, int coefficient) {
    return new Polynomial(coefficient == 0 ? Map.of() : Map.of(product, coefficient));
  }

  Polynomial plus(Polynomial other) {
    Map<List<Symbol>, Integer> sum = new LinkedHashMap<>(coefficients);
    other.coefficients.forEach((product, times) -> sum.merge(product, times, Integer::sum));
    sum.values().removeIf(times -> times == 0);
    return new Polynomial(sum);
  }

  Polynomial minus(Polynomial other) {
    return plus(other.times(of(-1)));
  }

  Polynomial times(Polynomial other) {
    return replace(
        mine ->
            other.replace(
                theirs ->
                    of(
                        Stream.concat(mine.stream(), theirs.stream())
                            .sorted(Comparator.comparingInt(symbol -> symbol.number))
                            .toList(),
                        1)));
  }

  /** With another value in place of a symbol. */
  Polynomial with(Symbol symbol, Polynomial value) {
    return replace(
        product ->
            product.stream()
                .map(factor -> factor.equals(symbol) ? value : of(factor))
                .reduce(ONE, Polynomial::times));
  }

  /** The products that pass a test. */
  Polynomial where(Predicate<List<Symbol>> test) {
    return replace(product -> test.test(product) ? of(product, 1) : ZERO);
  }

  /** What a symbol is multiplied by. */
  Polynomial strideOf(Symbol symbol) {
    return replace(
        product -> {
          List<Symbol> others = new ArrayList<>(product);
          return others.remove(symbol) ? of(others, 1) : ZERO;
        });
  }

  /** The quotients of the products that a divisor goes into; a sum only goes into itself. */
  Polynomial over(Polynomial divisor) {
    Polynomial quotient = ZERO;
    if (divisor.coefficients.size() == 1) {
      Map.Entry<List<Symbol>, Integer> by = divisor.coefficients.entrySet().iterator().next();
      for (Map.Entry<List<Symbol>, Integer> part : coefficients.entrySet()) {
        List<Symbol> others = new ArrayList<>(part.getKey());
        if (part.getValue() % by.getValue() == 0 && by.getKey().stream().allMatch(others::remove)) {
          quotient = quotient.plus(of(others, part.getValue() / by.getValue()));
        }
      }
    } else if (equals(divisor) || plus(divisor).equals(ZERO)) {
      quotient = of(equals(divisor) ? 1 : -1);
    }
    return quotient;
  }

  List<Symbol> symbols() {
    return coefficients.keySet().stream().flatMap(List::stream).distinct().toList();
  }

  boolean any(Predicate<Symbol> test) {
    return coefficients.keySet().stream().flatMap(List::stream).anyMatch(test);
  }

  /** Whether one of its symbols passes a test, or any that went into them. */
  boolean restsOn(Predicate<Symbol> test) {
    return restsOn(test, new HashSet<>());
  }

  private boolean restsOn(Predicate<Symbol> test, Set<Symbol> seen) {
    return any(
        s ->
            seen.add(s)
                && (test.test(s) || s.operands.stream().anyMatch(p -> p.restsOn(test, seen))));
  }

  /** The symbol that it is, if it is one. */
  @Nullable Symbol asSymbol() {
    List<Symbol> symbols = symbols();
    return symbols.size() == 1 && equals(of(symbols.get(0))) ? symbols.get(0) : null;
  }

  boolean isConstant() {
    return !any(symbol -> true);
  }

  int constant() {
    return coefficients.getOrDefault(List.of(), 0);
  }

  /** Whether the host can work it out. */
  boolean isExact() {
    return !any(symbol -> !symbol.exact);
  }

  Symbol.Spread spread() {
    return symbols().stream()
        .map(symbol -> symbol.spread)
        .max(Comparator.naturalOrder())
        .orElse(Symbol.Spread.FIXED);
  }

  private Polynomial replace(Function<List<Symbol>, Polynomial> f) {
    Map<List<Symbol>, Integer> sum = new LinkedHashMap<>();
    coefficients.forEach(
        (product, times) ->
            f.apply(product)
                .coefficients
                .forEach((part, more) -> sum.merge(part, times * more, Integer::sum)));
    sum.values().removeIf(times -> times == 0);
    return new Polynomial(sum);
  }
}
