package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Definitions;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds the arrays of which a kernel writes every element. They come back whole, and need no upload
 * unless it reads them.
 */
final class Overwrites {
  private static final Expr X = new Expr.Id(Expr.Id.Kind.GLOBAL_ID, 0);
  private static final Expr Y = new Expr.Id(Expr.Id.Kind.GLOBAL_ID, 1);

  private Overwrites() {}

  /** The condition for each such input. */
  static Map<Integer, Term> find(Kernel kernel, Terms terms) {
    var plain = new CertainAccesses(kernel.body());
    List<Term> inside = new ArrayList<>();
    var guarded = new CertainAccesses(unguarded(kernel.body(), plain.names, terms, inside));
    Map<Integer, Term> found = find(kernel, guarded, terms);
    found.replaceAll((input, term) -> inside.stream().reduce(term, terms::mul));
    found.putAll(find(kernel, plain, terms));
    return found;
  }

  /** The statements that run if guards such as {@code i < n} stop no item, and when that is. */
  private static List<Stmt> unguarded(
      List<Stmt> body, Definitions names, Terms terms, List<Term> when) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      List<Stmt> taken = List.of(statement);
      if (statement instanceof Stmt.If branch) {
        for (boolean outcome : List.of(true, false)) {
          Optional<Term> always = always(branch.test(), outcome, names, terms);
          if (always.isPresent()) {
            when.add(always.get());
            taken = unguarded(outcome ? branch.then() : branch.otherwise(), names, terms, when);
          }
        }
      }
      result.addAll(taken);
    }
    return result;
  }

  /** When a test of the ids against their upper bounds has an outcome for every item. */
  private static Optional<Term> always(Expr test, boolean outcome, Definitions names, Terms terms) {
    if (!(names.source(test) instanceof Expr.Binary binary)) {
      return Optional.empty();
    } else if (binary.operator() == (outcome ? Operator.AND_THEN : Operator.OR_ELSE)) {
      Optional<Term> right = always(binary.right(), outcome, names, terms);
      return always(binary.left(), outcome, names, terms)
          .flatMap(left -> right.map(other -> terms.mul(left, other)));
    }
    int dimension = List.of(X, Y).indexOf(names.source(binary.left()));
    return binary.operator() == (outcome ? Operator.LESS : Operator.GREATER_EQUAL)
            && dimension >= 0
            && names.source(binary.right()) instanceof Expr.Host bound
            && bound.type() == Primitive.INT
        ? Optional.of(
            terms.mul(
                fromZero(terms, dimension),
                terms.le(range(terms, Expr.Host.Kind.SIZE, dimension), terms.leaf(bound))))
        : Optional.empty();
  }

  private static Map<Integer, Term> find(Kernel kernel, CertainAccesses certain, Terms terms) {
    Map<Integer, Term> found = new TreeMap<>();
    for (CertainAccesses.Access access : certain.accesses) {
      Memory memory = access.memory();
      if (access.store() && kernel.isFlatBuffer(memory)) {
        Term length = terms.leaf(Expr.Host.of(Expr.Host.Kind.LENGTH, memory));
        Term width = range(terms, Expr.Host.Kind.SIZE, 0);
        if (access.index().equals(X)) {
          found.put(memory.input(), terms.mul(fromZero(terms, 0), terms.eq(width, length)));
        }
        pitch(certain.names, access.index())
            .ifPresent(
                pitch ->
                    found.put(
                        memory.input(),
                        Stream.of(
                                fromZero(terms, 0),
                                fromZero(terms, 1),
                                terms.eq(terms.leaf(pitch), width),
                                terms.eq(
                                    terms.mul(width, range(terms, Expr.Host.Kind.SIZE, 1)), length))
                            .reduce(terms::mul)
                            .orElseThrow()));
      }
    }
    return found;
  }

  /** The {@code w} of an index {@code y * w + x}. */
  private static Optional<Expr> pitch(Definitions names, Expr index) {
    return beside(names, index, Operator.ADD, X)
        .flatMap(row -> beside(names, row, Operator.MULTIPLY, Y))
        .filter(w -> w instanceof Expr.Host);
  }

  private static Optional<Expr> beside(Definitions names, Expr value, Operator operator, Expr one) {
    if (!(value instanceof Expr.Binary binary) || binary.operator() != operator) {
      return Optional.empty();
    }
    List<Expr> operands = value.operands().stream().map(names::source).toList();
    return operands.contains(one)
        ? Optional.of(operands.get(1 - operands.indexOf(one)))
        : Optional.empty();
  }

  private static Term fromZero(Terms terms, int dimension) {
    return terms.eq(range(terms, Expr.Host.Kind.ORIGIN, dimension), terms.of(0));
  }

  private static Term range(Terms terms, Expr.Host.Kind kind, int dimension) {
    return terms.leaf(Expr.Host.range(kind, dimension));
  }
}
