package dev.kiln.compiler.plan;

import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Turns conditions into device code on longs, in which they cannot overflow. */
final class TermCode {
  private final Emitter out;
  private final Map<Term, Integer> uses = new HashMap<>();
  private final Map<Term, Expr> done = new HashMap<>();

  TermCode(Emitter out) {
    this.out = out;
  }

  Expr all(List<Term> conditions) {
    conditions.forEach(this::count);
    return conditions.stream()
        .map(this::test)
        .reduce(Build.TRUE, (a, b) -> Build.binary(Operator.AND_THEN, a, b));
  }

  private void count(Term term) {
    if (uses.merge(term, 1, Integer::sum) == 1 && term.form() instanceof Term.Pair pair) {
      count(pair.left());
      count(pair.right());
    }
  }

  private Expr test(Term condition) {
    Term.Pair pair = (Term.Pair) condition.form();
    return Build.binary(
        pair.operation() == Term.Operation.LE ? Operator.LESS_EQUAL : Operator.EQUAL,
        value(pair.left()),
        value(pair.right()));
  }

  private Expr value(Term term) {
    if (term.form() instanceof Term.Fixed fixed) {
      return new Expr.Literal(Constant.of(fixed.value().longValueExact()));
    } else if (term.form() instanceof Term.Leaf leaf) {
      return Build.convert(Primitive.LONG, leaf.value());
    }
    Expr value = done.get(term);
    if (value == null) {
      value = operation(term, (Term.Pair) term.form());
      value = uses.getOrDefault(term, 0) > 1 ? out.name("bound", value) : value;
      done.put(term, value);
    }
    return value;
  }

  private Expr operation(Term term, Term.Pair pair) {
    return switch (pair.operation()) {
      case ADD ->
          pair.right().form() instanceof Term.Fixed fixed
                  && fixed.value().signum() < 0
                  && fixed.value().bitLength() < Integer.SIZE
              ? Build.plain(
                  Operator.SUBTRACT, value(pair.left()), Build.negate(value(pair.right())))
              : Build.plain(Operator.ADD, value(pair.left()), value(pair.right()));
      case SUB -> Build.plain(Operator.SUBTRACT, value(pair.left()), value(pair.right()));
      case MUL -> Build.plain(Operator.MULTIPLY, value(pair.left()), value(pair.right()));
      case DIV -> Build.plain(Operator.DIVIDE, value(pair.left()), value(pair.right()));
      case MIN, MAX ->
          new Expr.Intrinsic(
              Builtins.math(pair.operation().name().toLowerCase(Locale.ROOT), Primitive.LONG, 2),
              List.of(value(pair.left()), value(pair.right())));
      case LE, EQ ->
          Build.select(
              test(term), Build.convert(Primitive.LONG, Build.ONE), Build.zero(Primitive.LONG));
      case SHL ->
          Build.binary(
              Operator.SHIFT_LEFT,
              value(pair.left()),
              Build.binary(
                  Operator.AND,
                  Build.convert(Primitive.INT, value(pair.right())),
                  Build.integer(31)));
      case GCD -> throw new IllegalArgumentException("Only the host tests alignment");
    };
  }
}
