package dev.kiln.runtime.description;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** The numbers that the host works out at each launch, to choose a variant. */
public final class Terms {
  /** Stands for no value. A term that truly equals it only loses a proof, which is safe. */
  private static final long NONE = Long.MIN_VALUE;

  /** How a term is computed. */
  public enum Op {
    CONST,
    VALUE,
    LENGTH,
    START,
    SHORTEST,
    SIZE,
    ORIGIN,
    GROUP,
    ADD,
    SUB,
    MUL,
    DIV,
    MIN,
    MAX,
    GCD,
    SHL,
    LE,
    EQ
  }

  /**
   * One term.
   *
   * @param first an earlier term, an input or a dimension
   * @param second an earlier term, a depth or the constant
   * @param path the positions of the record components that lead to a value
   */
  public record Term(Op op, int first, long second, List<Integer> path) {}

  private final Term[] terms;

  Terms(List<Term> terms) {
    this.terms = terms.toArray(Term[]::new);
  }

  /** Whether a term's value makes a true condition. */
  public static boolean holds(long value) {
    return value != 0 && value != NONE;
  }

  /** The terms that read a scalar input, or a component of one. */
  public List<Term> values() {
    return Arrays.stream(terms).filter(term -> term.op() == Op.VALUE).toList();
  }

  /** The value of every term. The function gives those that come from the inputs or the range. */
  public long[] evaluate(ToLongFunction<Term> launch) {
    long[] values = new long[terms.length];
    for (int i = 0; i < terms.length; i++) {
      Term term = terms[i];
      values[i] =
          switch (term.op()) {
            case CONST -> term.second();
            case VALUE, LENGTH, START, SHORTEST, SIZE, ORIGIN, GROUP -> launch.applyAsLong(term);
            default -> apply(term.op(), values[term.first()], values[(int) term.second()]);
          };
    }
    return values;
  }

  private static long apply(Op op, long a, long b) {
    if (a == NONE || b == NONE) {
      return NONE;
    }
    return switch (op) {
      case ADD -> add(a, b);
      case SUB -> add(a, -b);
      case MUL -> Math.multiplyHigh(a, b) == (a * b) >> 63 ? a * b : NONE;
      case DIV -> b == 0 ? NONE : Math.floorDiv(a, b);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case GCD -> gcd(Math.abs(a), Math.abs(b));
      case SHL -> apply(Op.MUL, a, 1L << (b & 31));
      case LE -> a <= b ? 1 : 0;
      case EQ -> a == b ? 1 : 0;
      default -> throw new AssertionError(op);
    };
  }

  private static long add(long a, long b) {
    long sum = a + b;
    return ((a ^ sum) & (b ^ sum)) < 0 ? NONE : sum;
  }

  private static long gcd(long a, long b) {
    return b == 0 ? a : gcd(b, a % b);
  }
}
