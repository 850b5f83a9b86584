package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Removes the checks, and the wrapping of arithmetic, that some conditions make needless. */
public final class Prover {
  private Prover() {}

  /**
   * Statements that mean the same as the original ones if no condition is zero.
   *
   * @param origins for a condition, the first check that needs it
   */
  public record Proof(List<Stmt> body, List<Term> conditions, Map<Term, Site> origins) {}

  /** Under conditions that the host can test, and that hold in a launch. */
  public static Proof atLaunch(Kernel kernel, Terms terms, KnownLaunch launch) {
    var bounds = new Bounds(terms);
    Set<Memory> written = Walk.written(kernel.body());
    return prove(
        FilledArrays.apply(kernel.body()),
        bounds,
        new Givens(
            bounds,
            kernel,
            memory ->
                memory.isBuffer()
                    && !written.contains(memory)
                    && !launch.shared().contains(memory.input())),
        new State(),
        new Conditions(
            terms,
            term -> term.fitsLong() || !hasHugeConstant(term, new HashSet<>()),
            launch.holds()));
  }

  private static boolean hasHugeConstant(Term term, Set<Term> seen) {
    return term.form() instanceof Term.Pair pair
        ? !term.fitsLong()
            && seen.add(term)
            && (hasHugeConstant(pair.left(), seen) || hasHugeConstant(pair.right(), seen))
        : !term.fitsLong();
  }

  /** Under no conditions. */
  public static List<Stmt> always(Kernel kernel, Terms terms) {
    var bounds = new Bounds(terms);
    return prove(
            kernel.body(),
            bounds,
            new Givens(bounds, kernel, memory -> false),
            new State(),
            new Conditions(terms, term -> false, term -> false))
        .body();
  }

  /** Under conditions that a work-item can test, in long arithmetic, just before a loop. */
  public static Proof beforeLoop(Stmt.Loop loop) {
    var bounds = new Bounds(new Terms());
    var state = new State();
    List<Stmt> body = List.of(loop);
    for (Expr.Get get : Walk.expressions(body, Expr.Get.class)) {
      if (Evaluator.isTracked(get.type())) {
        state.variables.put(get.variable(), bounds.exact(bounds.terms.leaf(get)));
      }
    }
    state.variables.keySet().removeAll(Walk.declared(body));
    return prove(
        body,
        bounds,
        new Givens(bounds, null, memory -> false),
        state,
        new Conditions(bounds.terms, Term::fitsLong, term -> true));
  }

  private static Proof prove(
      List<Stmt> original, Bounds bounds, Givens givens, State start, Conditions conditions) {
    // Findings are kept by node, so no node may stand in two places.
    List<Stmt> body = Walk.rewriteExpressions(original, e -> e);
    var evaluator = new Evaluator(bounds, givens);
    new Flow(bounds, evaluator).run(body, start);

    Predicate<Expr> proved =
        e -> {
          Evaluator.Claim claim = evaluator.claims.get(e);
          return claim != null && conditions.isMet(claim.need(), claim.path());
        };
    for (Map.Entry<Expr, Site> check : evaluator.checks) {
      Evaluator.Claim claim = Objects.requireNonNull(evaluator.claims.get(check.getKey()));
      conditions.require(claim.need(), claim.path(), check.getValue());
    }
    Map<Term, Site> all = conditions.all();
    return new Proof(
        Walk.mapExpressions(body, expression -> simplify(expression, proved)),
        List.copyOf(all.keySet()),
        all);
  }

  private static Expr simplify(Expr expression, Predicate<Expr> proved) {
    Expr result = expression.map(operand -> simplify(operand, proved));
    if (!proved.test(expression)) {
      return result;
    }
    if (result instanceof Expr.Checked checked) {
      return checked.value();
    }
    // The only tests with claims are those that can only lead to a fault.
    return result.type().equals(Primitive.BOOLEAN) && !result.canFault()
        ? Build.FALSE
        : result instanceof Expr.Binary binary && !binary.type().equals(Primitive.BOOLEAN)
            ? binary.asPlain()
            : result;
  }
}
