package dev.kiln.compiler.prove;

import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** What each operation on ints does to bounds. */
final class Operations {
  private final Bounds bounds;
  private final Terms terms;

  Operations(Bounds bounds) {
    this.bounds = bounds;
    terms = bounds.terms;
  }

  /** The mathematical result of an operation that can overflow; empty for the others. */
  Optional<Known> unbounded(Operator operator, Known a, Known b, State state) {
    Need both = a.need().and(b.need());
    return switch (operator) {
      case ADD -> Optional.of(new Known(a.form().plus(b.form(), 1), both));
      case SUBTRACT -> Optional.of(a.minus(b, 0));
      case MULTIPLY -> Optional.of(multiply(a, b, state));
      case SHIFT_LEFT ->
          b.form().isConstant()
              ? Optional.of(new Known(a.form().times(1L << (b.form().constant() & 31)), both))
              : isHosts(b) ? Optional.of(multiply(a, power(b, state), state)) : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static boolean isHosts(Known value) {
    return value.form().unknowns() == 0;
  }

  /** Two to the power of a shift count that the host knows. */
  private Known power(Known count, State state) {
    return new Known(
        bounds.exact(terms.shift(terms.of(1), bounds.low(count, state).term())).form(),
        count.need());
  }

  private Known multiply(Known a, Known b, State state) {
    Need both = a.need().and(b.need());
    if (a.form().isConstant() || b.form().isConstant()) {
      return new Known(
          a.form().isConstant()
              ? b.form().times(a.form().constant())
              : a.form().times(b.form().constant()),
          both);
    }
    Known product = state.results.get(List.<Object>of(Operator.MULTIPLY, a.form(), b.form()));
    if (product == null) {
      product =
          bounds.product(new Known(a.form(), Need.NONE), new Known(b.form(), Need.NONE), state);
      state.results.put(List.of(Operator.MULTIPLY, a.form(), b.form()), product);
      state.results.put(List.of(Operator.MULTIPLY, b.form(), a.form()), product);
    }
    return new Known(product.form(), both);
  }

  /** The result of any other operator. */
  Known bounded(Operator operator, Known a, Known b, State state) {
    return switch (operator) {
      case DIVIDE -> quotient(a, b, state);
      case REMAINDER -> remainder(a, b, state);
      case SHIFT_RIGHT -> shift(a, b, state);
      case SHIFT_UNSIGNED -> unsignedShift(a, b, state);
      case AND -> mask(a, b, state);
      case OR, XOR -> bits(a, b, state);
      default -> bounds.any(Primitive.INT);
    };
  }

  /** The result of a method of {@code Math} on ints. */
  Known math(String method, List<Known> arguments, State state) {
    Known a = arguments.get(0);
    Known b = arguments.get(arguments.size() - 1);
    return switch (method) {
      case "min", "max" -> extreme(a, b, method.equals("max"), state);
      case "floorDiv" -> quotient(a, b, state);
      case "floorMod" ->
          bounds.between(bounds.fixed(0).and(bounds.atLeast(b, 1, state)), below(b, state));
      case "abs" -> {
        Bound high =
            bounds.both(bounds.high(a, state), bounds.high(Known.of(0).minus(a, 0), state), false);
        Need fits = bounds.atLeast(a, Integer.MIN_VALUE + 1L, state);
        yield bounds.between(bounds.fixed(0).and(fits), high.and(fits));
      }
      default -> bounds.any(Primitive.INT);
    };
  }

  private Known extreme(Known a, Known b, boolean max, State state) {
    Bound lowA = bounds.low(a, state);
    Bound lowB = bounds.low(b, state);
    if (a.form().unknowns() + b.form().unknowns() == 0) {
      return new Known(
          bounds
              .exact(
                  max ? terms.max(lowA.term(), lowB.term()) : terms.min(lowA.term(), lowB.term()))
              .form(),
          a.need().and(b.need()));
    }
    Bound highA = bounds.high(a, state);
    Bound highB = bounds.high(b, state);
    Known result =
        max
            ? bounds.between(bounds.either(lowA, lowB, true), bounds.both(highA, highB, false))
            : bounds.between(bounds.both(lowA, lowB, true), bounds.either(highA, highB, false));
    for (Known operand : List.of(a, b)) {
      if (operand.form().unknowns() == 0) {
        bounds.learn(max ? result.minus(operand, 0) : operand.minus(result, 0), state);
      }
    }
    return result;
  }

  /** Valid for rounding down and for rounding towards zero. */
  private Known quotient(Known a, Known b, State state) {
    Need positive = bounds.atLeast(b, 1, state);
    Bound low = bounds.low(a, state);
    Bound high = bounds.high(a, state);
    Bound most = bounds.high(b, state);
    Term highest = terms.div(high.term(), bounds.low(b, state).term());
    Need exact = positive.and(bounds.atLeast(a, 0, state));
    if (a.form().unknowns() + b.form().unknowns() == 0 && exact.isPlausible()) {
      return new Known(bounds.exact(highest).form(), exact);
    }
    Term lowest = terms.add(terms.div(low.term(), most.term()), terms.min(low.term(), terms.of(0)));
    return bounds.between(
        new Bound(lowest, positive.and(low.need()).and(most.need())),
        new Bound(highest, positive.and(high.need())));
  }

  private Known remainder(Known a, Known b, State state) {
    Bound high = bounds.high(a, state);
    Need exact = bounds.atLeast(a, 0, state).and(bounds.atLeast(b, 1, state));
    if (isHosts(a) && isHosts(b) && exact.isPlausible()) {
      Term divisor = bounds.low(b, state).term();
      Term rest = terms.sub(high.term(), terms.mul(terms.div(high.term(), divisor), divisor));
      // The clamp changes nothing, but narrows the term's span.
      return new Known(
          bounds
              .exact(terms.max(terms.of(0), terms.min(rest, terms.add(divisor, terms.of(-1)))))
              .form(),
          exact);
    }
    return bounds.between(
        bounds.fixed(0).and(bounds.atLeast(a, 0, state)),
        bounds.either(
            below(b, state), new Bound(terms.max(high.term(), terms.of(0)), high.need()), false));
  }

  /** One less than a divisor, if that is positive. */
  private Bound below(Known divisor, State state) {
    return bounds.high(divisor.minus(Known.of(1), 0), state).and(bounds.atLeast(divisor, 1, state));
  }

  private Known shift(Known a, Known count, State state) {
    if (count.form().isConstant()) {
      return quotient(
          a, new Known(Linear.of(1L << (count.form().constant() & 31)), count.need()), state);
    } else if (isHosts(count)
        && bounds.high(a, state).term().likely().high().bitLength() < Integer.SIZE - 1) {
      // The test leaves out hashes and data, which a mask usually follows.
      return quotient(a, power(count, state), state);
    }
    return bounds.hull(a, state, Known.of(0), state);
  }

  private Known unsignedShift(Known a, Known count, State state) {
    Need unsigned = bounds.atLeast(a, 0, state);
    long places = count.form().isConstant() ? count.form().constant() & 31 : 0;
    // The top bits of a sum or a product are those of a hash, which may well be negative.
    if (unsigned.isPlausible() && (places < 16 || unsigned.equals(Need.NONE))) {
      Known shifted = shift(a, count, state);
      return new Known(shifted.form(), shifted.need().and(unsigned));
    }
    return places == 0
        ? bounds.any(Primitive.INT)
        : bounds.between(
            bounds.fixed(0).and(count.need()),
            bounds.fixed(0xFFFFFFFFL >>> places).and(count.need()));
  }

  /** If either operand is not negative, the result lies between zero and it. */
  private Known mask(Known a, Known b, State state) {
    Need first = bounds.atLeast(a, 0, state);
    Need second = bounds.atLeast(b, 0, state);
    Bound highA = bounds.high(a, state).and(first);
    Bound highB = bounds.high(b, state).and(second);
    // A fixed mask needs nothing of the other operand, which is often a hash.
    if (b.form().unknowns() == 0 && second.isPlausible() && !highA.need().equals(Need.NONE)) {
      return bounds.between(bounds.fixed(0).and(second), highB);
    }
    return bounds.between(
        bounds.either(bounds.fixed(0).and(second), bounds.fixed(0).and(first), true),
        bounds.either(highB, highA, false));
  }

  /** Neither or nor xor sets a bit above the highest of its operands. */
  private Known bits(Known a, Known b, State state) {
    Need unsigned = bounds.atLeast(a, 0, state).and(bounds.atLeast(b, 0, state));
    Bound high = bounds.both(bounds.high(a, state), bounds.high(b, state), false);
    int bits = Math.min(high.term().sure().high().max(BigInteger.ZERO).bitLength(), 31);
    return bounds.between(
        bounds.fixed(0).and(unsigned),
        bounds.fixed((1L << bits) - 1).and(unsigned).and(high.need()));
  }
}
