package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * Works out terms on the host, in longs. A term that overflows or divides by zero has no value, nor
 * has one that uses it. Threads may share a table once it holds all its terms.
 */
public final class TermTable {
  /** Stands for no value. A term that truly equals it only loses a proof, which is safe. */
  public static final long NONE = Long.MIN_VALUE;

  /** A term, and the numbers of its operands, which come before it. */
  private record Row(Term.Form form, long constant, int left, int right) {}

  private final IdentityHashMap<Term, Integer> numbers = new IdentityHashMap<>();
  private final List<Row> rows = new ArrayList<>();

  /** Adds a term if it is new, and gives its number. */
  public int add(Term term) {
    Integer known = numbers.get(term);
    if (known != null) {
      return known;
    }
    // Chains of terms can be too long for the stack of a user's thread.
    Deque<Term> open = new ArrayDeque<>(List.of(term));
    while (!open.isEmpty()) {
      Term next = open.element();
      Term.Pair pair = next.form() instanceof Term.Pair two ? two : null;
      Integer left = pair == null ? Integer.valueOf(0) : numbers.get(pair.left());
      Integer right = pair == null ? Integer.valueOf(0) : numbers.get(pair.right());
      if (left != null && right != null) {
        long constant =
            next.form() instanceof Term.Fixed fixed && fixed.value().bitLength() < Long.SIZE
                ? fixed.value().longValue()
                : NONE;
        numbers.put(open.pop(), rows.size());
        rows.add(new Row(next.form(), constant, left, right));
      } else if (pair != null) {
        open.push(left == null ? pair.left() : pair.right());
      }
    }
    return rows.size() - 1;
  }

  /** All that the terms read from a launch. */
  public List<Expr.Host> leaves() {
    List<Expr.Host> leaves = new ArrayList<>();
    for (Row row : rows) {
      if (row.form() instanceof Term.Leaf leaf) {
        leaves.add((Expr.Host) leaf.value());
      }
    }
    return leaves;
  }

  /** The value of each term in a launch, which the function describes. */
  public Values evaluate(ToLongFunction<Expr.Host> launch) {
    long[] values = new long[rows.size()];
    fill(values, 0, launch);
    return new Values(values);
  }

  /** Tests any condition in a launch. */
  public static Predicate<Term> tester(ToLongFunction<Expr.Host> launch) {
    var table = new TermTable();
    long[][] values = {{}};
    return condition -> {
      int done = table.rows.size();
      int number = table.add(condition);
      if (number >= values[0].length) {
        values[0] = Arrays.copyOf(values[0], 2 * table.rows.size());
      }
      table.fill(values[0], done, launch);
      return isTrue(values[0][number]);
    };
  }

  /** The values of the terms that the table holds. */
  public final class Values {
    private final long[] values;

    private Values(long[] values) {
      this.values = values;
    }

    public long of(Term term) {
      return values[Objects.requireNonNull(numbers.get(term))];
    }

    public boolean holds(Term condition) {
      return isTrue(of(condition));
    }

    public boolean allHold(List<Term> conditions) {
      for (Term condition : conditions) {
        if (!holds(condition)) {
          return false;
        }
      }
      return true;
    }
  }

  private static boolean isTrue(long value) {
    return value != 0 && value != NONE;
  }

  private void fill(long[] values, int from, ToLongFunction<Expr.Host> launch) {
    for (int i = from; i < rows.size(); i++) {
      Row row = rows.get(i);
      values[i] =
          row.form() instanceof Term.Pair pair
              ? apply(pair.operation(), values[row.left()], values[row.right()])
              : row.form() instanceof Term.Leaf leaf
                  ? launch.applyAsLong((Expr.Host) leaf.value())
                  : row.constant();
    }
  }

  private static long apply(Term.Operation operation, long a, long b) {
    if (a == NONE || b == NONE) {
      return NONE;
    }
    return switch (operation) {
      case ADD -> sum(a, b);
      case SUB -> sum(a, -b);
      case MUL -> Math.multiplyHigh(a, b) == (a * b) >> 63 ? a * b : NONE;
      case DIV -> b == 0 ? NONE : Math.floorDiv(a, b);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case GCD -> gcd(Math.abs(a), Math.abs(b));
      case SHL -> apply(Term.Operation.MUL, a, 1L << (b & 31));
      case LE -> a <= b ? 1 : 0;
      case EQ -> a == b ? 1 : 0;
    };
  }

  private static long sum(long a, long b) {
    long sum = a + b;
    return ((a ^ sum) & (b ^ sum)) < 0 ? NONE : sum;
  }

  private static long gcd(long a, long b) {
    return b == 0 ? a : gcd(b, a % b);
  }
}
