package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the widest pieces in which each vector can be loaded or stored. A piece starts at a
 * multiple of its size, and takes one instruction.
 */
public final class Alignment {
  private static final int WIDEST = 16;
  private static final int MOST_STEPS = 400;

  private final Terms terms;
  private final Kernel kernel;
  private final Predicate<Term> testable;
  private final Map<Variable, List<Expr>> sources = new HashMap<>();
  private final Set<Variable> open = new HashSet<>();
  private final Set<Term> conditions = new LinkedHashSet<>();
  private int steps;

  /** Whether the boolean arguments let the present statement run. */
  private Term reached;

  private Alignment(Kernel kernel, Terms terms, Predicate<Term> testable) {
    this.testable = testable;
    reached = terms.of(1);
    this.kernel = kernel;
    this.terms = terms;
  }

  /** Marks the accesses that are aligned under conditions that the host can test. */
  public static Prover.Proof prove(Kernel kernel, List<Stmt> body, Terms terms) {
    return mark(new Alignment(kernel, terms, Term::mayHold), body);
  }

  /** Marks the accesses that are aligned in every launch. */
  public static List<Stmt> always(Kernel kernel, List<Stmt> body, Terms terms) {
    return mark(new Alignment(kernel, terms, Term::alwaysHolds), body).body();
  }

  private static Prover.Proof mark(Alignment alignment, List<Stmt> body) {
    for (Stmt statement : Walk.statements(body)) {
      if (statement instanceof Stmt.Declare declare) {
        alignment.sourcesOf(declare.variable()).addAll(declare.expressions());
      } else if (statement instanceof Stmt.Assign assign) {
        alignment.sourcesOf(assign.variable()).add(assign.value());
      } else if (statement.bodies().isEmpty()) {
        Walk.assigned(List.of(statement)).forEach(v -> alignment.sourcesOf(v).add(Build.ONE));
      }
    }
    List<Stmt> marked = alignment.list(body);
    return new Prover.Proof(marked, List.copyOf(alignment.conditions), Map.of());
  }

  private List<Stmt> list(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      if (statement instanceof Stmt.If branch && branch.test() instanceof Expr.Host) {
        Term outer = reached;
        Term flag = terms.leaf(branch.test());
        reached = terms.min(outer, flag);
        List<Stmt> then = list(branch.then());
        reached = terms.min(outer, terms.eq(flag, terms.of(0)));
        result.add(new Stmt.If(branch.test(), then, list(branch.otherwise())));
        reached = outer;
      } else {
        result.add(store(statement.map(e -> e.rewrite(this::load), this::list)));
      }
    }
    return result;
  }

  private List<Expr> sourcesOf(Variable variable) {
    return sources.computeIfAbsent(variable, unused -> new ArrayList<>());
  }

  private Expr load(Expr expression) {
    return expression instanceof Expr.Load load
        ? new Expr.Load(
            load.memory(),
            load.index(),
            load.type(),
            widest(load.memory(), load.index(), load.type()),
            load.origin())
        : expression;
  }

  private Stmt store(Stmt statement) {
    return statement instanceof Stmt.Store store
        ? new Stmt.Store(
            store.memory(),
            store.value(),
            store.index(),
            widest(store.memory(), store.index(), store.value().type()),
            store.origin())
        : statement;
  }

  private int widest(Memory memory, Expr index, Type type) {
    int lanes = memory.elementsIn(type);
    if (lanes == 1) {
      return 1;
    }
    steps = 0;
    Term divisor = divisor(index);
    while (lanes > 1 && !isAligned(memory, divisor, lanes)) {
      lanes /= 2;
    }
    return lanes;
  }

  private boolean isAligned(Memory memory, Term divisor, int lanes) {
    Term aligned = terms.isMultiple(divisor, lanes);
    Term start =
        kernel.isFlatBuffer(memory)
            ? terms.isMultiple(terms.leaf(Expr.Host.of(Expr.Host.Kind.START, memory)), lanes)
            : terms.of(1);
    if (!testable.test(aligned) || !testable.test(start)) {
      return false;
    }
    for (Term condition : List.of(aligned, start)) {
      conditions.add(reached.alwaysHolds() ? condition : terms.le(reached, condition));
    }
    conditions.removeIf(Term::alwaysHolds);
    return true;
  }

  /**
   * A power of two that divides the value. Overflow changes none of the low bits, so it does not
   * matter.
   */
  private Term divisor(Expr value) {
    Term widest = terms.of(WIDEST);
    if (++steps > MOST_STEPS || !value.type().equals(Primitive.INT)) {
      return terms.of(1);
    } else if (value instanceof Expr.Literal literal) {
      return terms.gcd(terms.of(literal.value().bits()), widest);
    } else if (value instanceof Expr.Host) {
      return terms.gcd(terms.leaf(value), widest);
    } else if (value instanceof Expr.Id id
        && (id.kind() == Expr.Id.Kind.LOCAL_SIZE && id.dimension() < kernel.group().size())) {
      return terms.gcd(terms.of(kernel.group().get(id.dimension())), widest);
    } else if (value instanceof Expr.Checked checked) {
      return divisor(checked.value());
    } else if (value instanceof Expr.Select select) {
      Term then = divisor(select.then());
      Term otherwise = divisor(select.otherwise());
      return select.test() instanceof Expr.Host
          ? terms.add(otherwise, terms.mul(terms.leaf(select.test()), terms.sub(then, otherwise)))
          : terms.gcd(then, otherwise);
    } else if (value instanceof Expr.Intrinsic call
        && (call.builtin().isMath("min") || call.builtin().isMath("max"))) {
      return terms.gcd(divisor(call.operands().get(0)), divisor(call.operands().get(1)));
    } else if (value instanceof Expr.Get get) {
      return ofVariable(get.variable());
    } else if (value instanceof Expr.Binary binary) {
      return switch (binary.operator()) {
        case ADD, SUBTRACT, OR, XOR, REMAINDER ->
            terms.gcd(divisor(binary.left()), divisor(binary.right()));
        case MULTIPLY ->
            terms.gcd(terms.mul(divisor(binary.left()), divisor(binary.right())), widest);
        case AND -> terms.max(divisor(binary.left()), divisor(binary.right()));
        case SHIFT_LEFT ->
            terms.gcd(
                terms.mul(
                    divisor(binary.left()),
                    terms.of(
                        binary.right() instanceof Expr.Literal count
                            ? 1L << (count.value().bits() & 31)
                            : 1)),
                widest);
        default -> terms.of(1);
      };
    }
    return terms.of(1);
  }

  /** By induction, a variable's own earlier value has whatever divisor its other sources leave. */
  private Term ofVariable(Variable variable) {
    Term result = terms.of(WIDEST);
    if (open.add(variable)) {
      for (Expr source : sourcesOf(variable)) {
        result = terms.gcd(result, divisor(source));
      }
      open.remove(variable);
    }
    return result;
  }
}
