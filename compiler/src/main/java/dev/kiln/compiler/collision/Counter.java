package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The variable of a counted loop.
 *
 * @param value its first value plus the step for each iteration so far
 * @param even whether all items run the same iterations
 */
record Counter(Variable variable, Polynomial value, Symbol iteration, boolean even) {
  /** Null unless the host can bound the number of iterations. The values are those before it. */
  static @Nullable Counter of(
      Stmt.Loop loop,
      Function<Variable, Polynomial> variables,
      Function<Expr, Polynomial> values,
      Symbols symbols) {
    Set<Variable> assigned = Walk.assigned(List.of(loop));
    Predicate<Expr> changes =
        e ->
            e instanceof Expr.Load
                || (e instanceof Expr.Get get && assigned.contains(get.variable()));
    Stmt.Assign assign =
        loop.step().isEmpty() && loop.head().isEmpty() ? inBody(loop) : loop.counting();
    if (assign == null
        || !(assign.variable().type() == Primitive.INT
            && assign.value() instanceof Expr.Binary next
            && (next.operator() == Operator.ADD || next.operator() == Operator.SUBTRACT)
            && next.left().equals(assign.variable().get())
            && !next.right().any(changes)
            && loop.test() instanceof Expr.Binary test
            && test.left().equals(next.left())
            && !test.right().any(changes))) {
      return null;
    }
    Polynomial operand = values.apply(next.right());
    // A class file adds -1 where the source subtracts 1.
    boolean negative = operand.isConstant() && operand.constant() < 0;
    Polynomial step = negative ? Polynomial.ZERO.minus(operand) : operand;
    boolean up = (next.operator() == Operator.ADD) != negative;
    boolean strict = test.operator() == (up ? Operator.LESS : Operator.GREATER);
    if (!step.isExact()
        || !(strict || test.operator() == (up ? Operator.LESS_EQUAL : Operator.GREATER_EQUAL))) {
      return null;
    }
    Terms terms = symbols.terms;
    Polynomial first = variables.apply(assign.variable());
    Polynomial limit = values.apply(test.right());
    Polynomial sign = Polynomial.of(up ? 1 : -1);
    Symbol iteration = symbols.fresh(Symbol.Spread.REPEATED);
    iteration.isTurn =
        Walk.jumpsOut(loop.body()).stream().allMatch(new Stmt.Continue(loop.label())::equals);
    for (Polynomial end : ends(limit, up)) {
      Polynomial last = strict ? end.minus(sign) : end;
      Interval way = symbols.bounds(last.minus(first).times(sign));
      Term valid =
          terms.all(
              symbols.fits(step),
              terms.le(terms.of(1), symbols.term(step)),
              symbols.fits(first),
              symbols.fits(end),
              symbols.fits(last.plus(step.times(sign))));
      if (way != null && valid.mayHold()) {
        // It is negative if the loop never runs.
        Term most = terms.min(way.high(), terms.div(way.high(), symbols.term(step)));
        Interval range = new Interval(terms.of(0), most);
        iteration.range = iteration.range == null ? range : iteration.range.meet(range, terms);
        iteration.valid = iteration.valid == null ? valid : terms.min(iteration.valid, valid);
      }
    }
    Polynomial value = first.plus(step.times(sign).times(Polynomial.of(iteration)));
    return iteration.range == null
        ? null
        : new Counter(assign.variable(), value, iteration, limit.minus(first).isExact());
  }

  /**
   * Notes how the variable of a loop moves if the host cannot bound it, given the loop's values.
   */
  static void describe(
      Symbol walker, Polynomial first, Stmt.Loop loop, Map<Expr, Polynomial> values) {
    if (Objects.requireNonNull(loop.counting()).value() instanceof Expr.Binary next
        && next.operator() == Operator.ADD) {
      walker.step = values.get(next.right());
    }
    Symbol start = first.asSymbol();
    if (Polynomial.ONE.equals(walker.step)
        && start != null
        && start.isElement()
        && start.operands.get(0).any(Symbol::isId)
        && loop.test() instanceof Expr.Binary test
        && test.operator() == Operator.LESS
        && Polynomial.of(walker).equals(values.get(test.left()))
        && Accesses.isElement(
            values.getOrDefault(test.right(), Polynomial.ZERO),
            start.memory(),
            start.operands.get(0).plus(Polynomial.ONE))) {
      walker.segment = start;
    }
  }

  /**
   * The one assignment of the tested variable, if every iteration makes it, as an iterator does.
   */
  private static Stmt.@Nullable Assign inBody(Stmt.Loop loop) {
    List<Stmt> body = loop.body();
    for (int i = 0; i < body.size() && !Walk.has(List.of(body.get(i)), Stmt.Continue.class); i++) {
      if (body.get(i) instanceof Stmt.Assign assign
          && loop.test() instanceof Expr.Binary test
          && test.left().equals(assign.variable().get())) {
        boolean alone =
            Stream.of(body.subList(0, i), body.subList(i + 1, body.size()))
                .noneMatch(rest -> Walk.assigned(rest).contains(assign.variable()));
        return alone ? assign : null;
      }
    }
    return null;
  }

  /** Values that the limit does not pass. */
  private static List<Polynomial> ends(Polynomial limit, boolean up) {
    Symbol symbol = limit.asSymbol();
    return symbol != null && !symbol.exact && symbol.operation.equals(up ? "min" : "max")
        ? symbol.operands
        : List.of(limit);
  }

  /** The guard of the loop's body. */
  Guard enter(Guard outside) {
    return outside
        .with(iteration, outside.range(iteration))
        .with(even ? Guard.Doubt.ALL : Guard.Doubt.PERHAPS_ONE);
  }
}
