package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out what is known of expressions, and notes what each check and each operation needs. */
final class Evaluator {
  /** What it takes for a check to pass, or for an operation to be plain. */
  final IdentityHashMap<Expr, Claim> claims = new IdentityHashMap<>();

  /** The checks in the order in which they were met. */
  final List<Map.Entry<Expr, Site>> checks = new ArrayList<>();

  private final Bounds bounds;
  private final Operations operations;
  private final Givens givens;

  /** A need, and the tests known to the host that lead to it. */
  record Claim(Need need, Set<Truth> path) {}

  Evaluator(Bounds bounds, Givens givens) {
    this.bounds = bounds;
    this.givens = givens;
    operations = new Operations(bounds);
  }

  static boolean isTracked(Type type) {
    return type instanceof Primitive primitive && primitive.fitsInt();
  }

  /** Visits an expression of any type. */
  void visit(Expr expression, State state) {
    if (isTracked(expression.type())) {
      value(expression, state);
    } else if (expression instanceof Expr.Checked checked) {
      if (checked.kind() == Expr.Checked.Kind.HOLDS) {
        holds(checked, state);
      } else if (isExact(checked.value())) {
        checks.add(Map.entry(checked, checked.site()));
        note(checked, state, bounds.atLeast(exact(checked.value(), state), 1, state));
        return;
      }
      visit(checked.value(), state);
    } else if (expression instanceof Expr.Select select) {
      Branches branches = split(select.test(), state);
      visit(select.then(), branches.yes());
      visit(select.otherwise(), branches.no());
    } else if (expression instanceof Expr.Binary binary && binary.operator().isLazy()) {
      split(binary, state);
    } else {
      expression.operands().forEach(operand -> visit(operand, state));
    }
  }

  /** Evaluates an expression of a tracked type. */
  Known value(Expr expression, State state) {
    Primitive type = (Primitive) expression.type();
    if (expression instanceof Expr.Literal literal) {
      return Known.of(literal.value().bits());
    } else if (expression instanceof Expr.Get get) {
      return state.variables.computeIfAbsent(get.variable(), unused -> bounds.any(type));
    } else if (expression instanceof Expr.Host) {
      return bounds.exact(bounds.terms.leaf(expression));
    } else if (expression instanceof Expr.Id id) {
      return givens.id(id);
    } else if (expression instanceof Expr.Binary binary) {
      return binary(binary, state);
    } else if (expression instanceof Expr.Checked checked) {
      return checked(checked, state);
    } else if (expression instanceof Expr.Select select) {
      Branches branches = split(select.test(), state);
      Known then = value(select.then(), branches.yes());
      Known otherwise = value(select.otherwise(), branches.no());
      return branches.truth() != null
          ? branches.truth().choose(then, branches.yes(), otherwise, branches.no(), bounds)
          : bounds.hull(then, branches.yes(), otherwise, branches.no());
    } else if (expression instanceof Expr.Convert convert
        && type == Primitive.INT
        && isTracked(convert.operand().type())) {
      return value(convert.operand(), state);
    } else if (expression instanceof Expr.Row row) {
      return remembered(
          List.of(row.memory(), row.depth(), row.length()),
          value(row.pair(), state),
          state,
          () ->
              bounds.between(
                  row.length() ? givens.shortest(row) : bounds.fixed(0), bounds.greatest));
    } else if (expression instanceof Expr.Load load && givens.neverChanges(load.memory())) {
      return remembered(load.memory(), value(load.index(), state), state, () -> bounds.any(type));
    } else if (expression instanceof Expr.Intrinsic call
        && call.operands().stream().allMatch(e -> e.type().equals(Primitive.INT))
        && type == Primitive.INT) {
      return operations.math(
          call.builtin().name(),
          call.operands().stream().map(operand -> value(operand, state)).toList(),
          state);
    }
    expression.operands().forEach(operand -> visit(operand, state));
    return bounds.any(type);
  }

  private static Known remembered(Object source, Known index, State state, Supplier<Known> fresh) {
    return index.need().equals(Need.NONE)
        ? state.results.computeIfAbsent(List.of(source, index.form()), unused -> fresh.get())
        : fresh.get();
  }

  private Known binary(Expr.Binary binary, State state) {
    Known left = value(binary.left(), state);
    Known right = value(binary.right(), state);
    Optional<Known> unbounded = operations.unbounded(binary.operator(), left, right, state);
    if (unbounded.isEmpty()) {
      if (binary.operator().isDivision()) {
        note(binary, state, bounds.atLeast(right, 1, state));
      } else if (binary.operator() == Operator.SHIFT_LEFT) {
        note(binary, state, never());
      }
      return operations.bounded(binary.operator(), left, right, state);
    }
    Known result = unbounded.get();
    Need fits =
        !result.form().isSmall()
            ? never()
            : binary.plain() ? result.need() : bounds.fitsInt(result, state);
    note(binary, state, fits);
    return fits.isPlausible() ? new Known(result.form(), fits) : bounds.any(Primitive.INT);
  }

  private Known checked(Expr.Checked checked, State state) {
    if (checked.kind() == Expr.Checked.Kind.HOLDS) {
      holds(checked, state);
      return value(checked.value(), state);
    }
    Known value = value(checked.value(), state);
    checks.add(Map.entry(checked, checked.site()));
    if (checked.kind() == Expr.Checked.Kind.DIVISOR) {
      note(
          checked,
          state,
          value.form().unknowns() == 0
              ? bounds.nonZero(value, state)
              : bounds.atLeast(value, 1, state));
      return value;
    }
    Known room = value(checked.limit(), state).minus(value, checked.width());
    // Nothing is learnt from a check that stays, since a loop may go on after it fails.
    note(checked, state, bounds.atLeast(value, 0, state).and(bounds.atLeast(room, 0, state)));
    return value;
  }

  /** Of two alternatives, it is enough that the host knows the first. */
  private void holds(Expr.Checked checked, State state) {
    Branches test = split(checked.limit(), state);
    if (checked.limit() instanceof Expr.Binary either && either.operator() == Operator.OR_ELSE) {
      test = split(either.left(), state);
    }
    require(checked, checked.site(), test, true, state);
  }

  /** Makes a check rest on a test's having one outcome. */
  void require(Expr check, Site site, Branches test, boolean outcome, State state) {
    Need need = test.certainly(outcome, bounds.terms);
    if (need.isPlausible()) {
      checks.add(Map.entry(check, site));
      note(check, state, need);
    }
  }

  private void note(Expr expression, State state, Need need) {
    claims.merge(
        expression,
        new Claim(need, new LinkedHashSet<>(state.path)),
        (a, b) -> new Claim(a.need().and(b.need()), Set.of()));
  }

  /**
   * The states in which a test is true and false.
   *
   * @param truth which it is, if the host knows
   * @param byBounds what it takes for the bounds of its operands to leave only one outcome
   */
  record Branches(State yes, State no, @Nullable Truth truth, Function<Boolean, Need> byBounds) {
    Need certainly(boolean outcome, Terms terms) {
      return truth == null
          ? byBounds.apply(outcome)
          : truth.need().and(Need.of((outcome ? truth : truth.not(terms)).term()));
    }
  }

  Branches split(Expr test, State state) {
    Branches branches = branches(test, state);
    Truth truth = branches.truth();
    if (truth == null || !givens.isLaunch()) {
      return new Branches(branches.yes(), branches.no(), null, branches.byBounds());
    }
    branches.yes().path.add(truth);
    branches.no().path.add(truth.not(bounds.terms));
    return branches;
  }

  private Branches branches(Expr test, State state) {
    if (test instanceof Expr.Invert not) {
      Branches inner = split(not.operand(), state);
      return new Branches(
          inner.no(),
          inner.yes(),
          inner.truth() == null ? null : inner.truth().not(bounds.terms),
          outcome -> inner.byBounds().apply(!outcome));
    } else if (test instanceof Expr.Binary binary && binary.operator().isLazy()) {
      Branches left = split(binary.left(), state);
      boolean and = binary.operator() == Operator.AND_THEN;
      Branches right = split(binary.right(), and ? left.yes() : left.no());
      Truth both =
          left.truth() == null || right.truth() == null
              ? null
              : left.truth().with(right.truth(), and, bounds.terms);
      Function<Boolean, Need> byBounds =
          outcome -> {
            Need first = left.certainly(outcome, bounds.terms);
            Need second = right.certainly(outcome, bounds.terms);
            // Where one side decides, there is no telling which of the two a launch will meet.
            return outcome == and
                ? first.and(second)
                : first.equals(Need.NONE) || second.equals(Need.NONE) ? Need.NONE : never();
          };
      return and
          ? new Branches(right.yes(), state.copy(), both, byBounds)
          : new Branches(state.copy(), right.no(), both, byBounds);
    } else if (test instanceof Expr.Binary binary
        && binary.operator().isComparison()
        && isExact(binary.left())
        && isExact(binary.right())) {
      Known left = exact(binary.left(), state);
      Known right = exact(binary.right(), state);
      return new Branches(
          assume(binary.operator(), left, right, state.copy()),
          assume(binary.operator().opposite(), left, right, state.copy()),
          Truth.of(binary.operator(), left, right, bounds, state),
          outcome ->
              compares(
                  outcome ? binary.operator() : binary.operator().opposite(), left, right, state));
    }
    visit(test, state);
    Truth truth =
        test instanceof Expr.Host
            ? new Truth(bounds.terms.leaf(test), Need.NONE)
            : test instanceof Expr.Get get ? state.truths.get(get.variable()) : null;
    return new Branches(state.copy(), state.copy(), truth, outcome -> never());
  }

  /** Whether it is tracked, or a long of tracked parts that cannot overflow. */
  private static boolean isExact(Expr value) {
    return isTracked(value.type()) || size(value) < 0x1p63;
  }

  /** A bound on the size of a long. */
  private static double size(Expr value) {
    if (value.type() != Primitive.LONG) {
      return Double.POSITIVE_INFINITY;
    } else if (value instanceof Expr.Binary binary) {
      return switch (binary.operator()) {
        case ADD, SUBTRACT -> size(binary.left()) + size(binary.right());
        case MULTIPLY -> size(binary.left()) * size(binary.right());
        default -> Double.POSITIVE_INFINITY;
      };
    }
    boolean narrow =
        value instanceof Expr.Literal literal
            ? literal.value().bits() == (int) literal.value().bits()
            : value instanceof Expr.Convert convert && isTracked(convert.operand().type());
    return narrow ? 0x1p31 : Double.POSITIVE_INFINITY;
  }

  private Known exact(Expr value, State state) {
    if (isTracked(value.type()) || value instanceof Expr.Literal) {
      return value(value, state);
    }
    List<Known> parts = value.operands().stream().map(part -> exact(part, state)).toList();
    return value instanceof Expr.Binary binary
        ? operations.unbounded(binary.operator(), parts.get(0), parts.get(1), state).orElseThrow()
        : parts.get(0);
  }

  private Need compares(Operator comparison, Known left, Known right, State state) {
    return switch (comparison) {
      case LESS -> bounds.atLeast(right.minus(left, 1), 0, state);
      case LESS_EQUAL -> bounds.atLeast(right.minus(left, 0), 0, state);
      case GREATER -> bounds.atLeast(left.minus(right, 1), 0, state);
      case GREATER_EQUAL -> bounds.atLeast(left.minus(right, 0), 0, state);
      default -> never();
    };
  }

  private Need never() {
    return Need.of(bounds.terms.of(0));
  }

  private State assume(Operator comparison, Known left, Known right, State state) {
    switch (comparison) {
      case LESS -> bounds.learn(right.minus(left, 1), state);
      case LESS_EQUAL -> bounds.learn(right.minus(left, 0), state);
      case GREATER -> bounds.learn(left.minus(right, 1), state);
      case GREATER_EQUAL -> bounds.learn(left.minus(right, 0), state);
      case EQUAL -> {
        bounds.learn(left.minus(right, 0), state);
        bounds.learn(right.minus(left, 0), state);
      }
      default -> bounds.learnNonZero(left.minus(right, 0), state);
    }
    return state;
  }
}
