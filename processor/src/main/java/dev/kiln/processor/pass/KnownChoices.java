package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Copier;
import dev.kiln.compiler.type.Operator;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lowering knows all that a variable may ever hold. This pass finds which of that it can hold at
 * each place, from the constants that say so, and drops the other alternatives.
 */
public final class KnownChoices {
  private static final int MOST_PEELED = 1000;

  private final Predicate<Variable> isTracked;

  /** The loops that start with a choice to which no later turn comes back. */
  private final Set<Label> settling = new HashSet<>();

  /** What is known on arrival at a jump's target. It only grows, until a round adds nothing. */
  private final Map<Object, Facts> arrivals = new HashMap<>();

  private boolean grown;

  /** Null where no run gets. */
  private @Nullable Facts facts;

  /** The constants that each variable may hold. One that is absent may hold anything. */
  private record Facts(Map<Variable, Set<Expr>> values) {
    Facts with(Variable variable, @Nullable Set<Expr> now) {
      Map<Variable, Set<Expr>> changed = new HashMap<>(values);
      changed.compute(variable, (key, before) -> now);
      return new Facts(changed);
    }

    boolean excludes(Facts other) {
      return values.entrySet().stream()
          .anyMatch(
              own ->
                  Collections.disjoint(
                      own.getValue(), other.values.getOrDefault(own.getKey(), own.getValue())));
    }

    static @Nullable Facts join(@Nullable Facts a, @Nullable Facts b) {
      if (a == null || b == null) {
        return a == null ? b : a;
      }
      Map<Variable, Set<Expr>> both = new HashMap<>();
      a.values.forEach(
          (variable, some) ->
              both.compute(variable, (key, none) -> union(some, b.values.get(variable))));
      return new Facts(both);
    }
  }

  private KnownChoices(Predicate<Variable> isTracked) {
    this.isTracked = isTracked;
  }

  public static List<Stmt> fold(List<Stmt> body, Predicate<Variable> isTracked) {
    if (Walk.assigned(body).stream().noneMatch(isTracked)) {
      return body;
    }
    var pass = new KnownChoices(isTracked);
    List<Stmt> folded = pass.settle(body);
    return pass.settling.isEmpty()
        ? folded
        : new KnownChoices(isTracked).settle(Walk.rewrite(folded, pass::peeled));
  }

  private List<Stmt> settle(List<Stmt> body) {
    List<Stmt> folded;
    do {
      grown = false;
      settling.clear();
      facts = new Facts(Map.of());
      folded = list(body);
    } while (grown);
    return Tidy.tidy(folded);
  }

  /**
   * Puts the first turn before a loop that then has less to choose. Only in a short one that just
   * computes would the choices show, and no later proof looks at such a one.
   */
  private List<Stmt> peeled(Stmt statement) {
    if (!(statement instanceof Stmt.Loop loop) || !settling.contains(loop.label())) {
      return List.of(statement);
    }
    List<Stmt> turn = Walk.concat(loop.body(), loop.step());
    List<Expr> parts = Walk.expressions(List.of(loop));
    boolean computes =
        loop.head().isEmpty()
            && loop.unroll() == 0
            && parts.size() <= MOST_PEELED
            && parts.stream().noneMatch(e -> e instanceof Expr.Load)
            && Walk.statements(turn).stream()
                .allMatch(
                    s ->
                        s instanceof Stmt.Declare
                            || s instanceof Stmt.Assign
                            || s instanceof Stmt.If
                            || s instanceof Stmt.Evaluate);
    return List.of(
        computes
            ? new Stmt.If(
                loop.test(), Walk.concat(Copier.copy(turn, Map.of()), List.of(loop)), List.of())
            : loop);
  }

  private static @Nullable Set<Expr> union(@Nullable Set<Expr> a, @Nullable Set<Expr> b) {
    return a == null || b == null
        ? null
        : Stream.concat(a.stream(), b.stream()).collect(Collectors.toSet());
  }

  private List<Stmt> list(List<Stmt> body) {
    return body.stream()
        .map(statement -> facts == null ? statement : statement(statement))
        .toList();
  }

  private Stmt statement(Stmt statement) {
    if (statement instanceof Stmt.If branch) {
      Facts before = facts;
      Expr test = fold(branch.test(), before);
      facts = given(test, true, before);
      List<Stmt> then = list(branch.then());
      Facts afterThen = facts;
      facts = given(test, false, before);
      List<Stmt> otherwise = list(branch.otherwise());
      facts = Facts.join(afterThen, facts);
      return new Stmt.If(test, then, otherwise);
    } else if (statement instanceof Stmt.Loop loop) {
      return loop(loop);
    }
    Stmt done = statement.map(value -> fold(value, facts), this::list);
    if (done instanceof Stmt.Block block) {
      facts = Facts.join(facts, arrivals.get(new Stmt.Break(block.label())));
    } else if (done instanceof Stmt.Break || done instanceof Stmt.Continue) {
      arrive(done);
    } else if (done instanceof Stmt.Assign assign) {
      assign(assign.variable(), assign.value());
    } else if (statement instanceof Stmt.Declare declare) {
      assign(declare.variable(), declare.value());
    }
    facts = done.isJump() ? null : facts;
    return done;
  }

  private Stmt loop(Stmt.Loop loop) {
    Facts again = arrivals.get(loop.label());
    if (facts != null && again != null && facts.excludes(again)) {
      settling.add(loop.label());
    }
    facts = Facts.join(facts, again);
    List<Stmt> head = list(loop.head());
    Facts leaving = facts;
    Expr test = fold(loop.test(), facts);
    List<Stmt> body = list(loop.body());
    facts = Facts.join(facts, arrivals.get(new Stmt.Continue(loop.label())));
    List<Stmt> step = list(loop.step());
    arrive(loop.label());
    facts = Facts.join(leaving, arrivals.get(new Stmt.Break(loop.label())));
    return new Stmt.Loop(loop.label(), head, test, body, step, loop.unroll());
  }

  private void arrive(Object target) {
    Facts before = arrivals.get(target);
    Facts now = Facts.join(before, facts);
    if (now != null && !now.equals(before)) {
      arrivals.put(target, now);
      grown = true;
    }
  }

  private void assign(Variable variable, @Nullable Expr value) {
    if (facts != null
        && (isTracked.test(variable)
            || (value instanceof Expr.Get copied
                && facts.values().containsKey(copied.variable())
                && !variable.mutable())
            || facts.values().containsKey(variable))) {
      facts = facts.with(variable, value == null ? null : values(value, facts));
    }
  }

  private static @Nullable Set<Expr> values(Expr value, Facts known) {
    if (value instanceof Expr.Select choice) {
      return union(values(choice.then(), known), values(choice.otherwise(), known));
    }
    return value instanceof Expr.Literal
        ? Set.of(value)
        : value instanceof Expr.Get get ? known.values().get(get.variable()) : null;
  }

  /** What is known once a test has come out one way. */
  private static @Nullable Facts given(Expr test, boolean holds, @Nullable Facts known) {
    if (known == null || test.equals(holds ? Build.FALSE : Build.TRUE)) {
      return null;
    } else if (test instanceof Expr.Binary same
        && isTest(same)
        && same.left() instanceof Expr.Get get
        && known.values().containsKey(get.variable())) {
      boolean equal = holds == (same.operator() == Operator.EQUAL);
      return known.with(
          get.variable(),
          known.values().get(get.variable()).stream()
              .filter(value -> value.equals(same.right()) == equal)
              .collect(Collectors.toSet()));
    }
    return known;
  }

  private static boolean isTest(Expr.Binary binary) {
    return (binary.operator() == Operator.EQUAL || binary.operator() == Operator.NOT_EQUAL)
        && binary.right() instanceof Expr.Literal;
  }

  private static Expr fold(Expr value, @Nullable Facts known) {
    if (known == null) {
      return value;
    } else if (value instanceof Expr.Select choice) {
      Expr test = fold(choice.test(), known);
      return Build.select(
          test,
          fold(choice.then(), given(test, true, known)),
          fold(choice.otherwise(), given(test, false, known)));
    }
    Set<Expr> own = value instanceof Expr.Get ? values(value, known) : null;
    Expr folded =
        own != null && own.size() == 1
            ? own.iterator().next()
            : value.map(operand -> fold(operand, known));
    if (folded instanceof Expr.Binary binary && (isTest(binary) || binary.operator().isLazy())) {
      Set<Expr> left =
          binary.left() instanceof Expr.Get && isTest(binary) ? values(binary.left(), known) : null;
      return left != null && !left.contains(binary.right())
          ? (binary.operator() == Operator.EQUAL ? Build.FALSE : Build.TRUE)
          : Build.binary(binary.operator(), binary.left(), binary.right());
    } else if (folded instanceof Expr.Checked check
        && check.kind() == Expr.Checked.Kind.HOLDS
        && check.limit().equals(Build.TRUE)) {
      return check.value();
    }
    return folded instanceof Expr.Invert not ? Build.invert(not.operand()) : folded;
  }
}
