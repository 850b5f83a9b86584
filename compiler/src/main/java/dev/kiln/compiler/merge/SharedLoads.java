package dev.kiln.compiler.merge;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes each load of merged code once, at the start of its stretch, and joins neighbours into
 * vectors. It follows the values of variables to tell which indexes are equal.
 */
public final class SharedLoads {
  /** Sums grow with each product, so a longer one becomes an atom. */
  private static final int LONGEST_SUM = 24;

  /** The value of a variable that has none yet, and so is not read. */
  private static final Sum UNSET = Sum.atom(-1);

  /**
   * The rewritten statements.
   *
   * @param multiples the host's numbers that must be multiples of {@link #WIDTH}
   */
  public record Result(List<Stmt> body, Set<Expr.Host> multiples) {}

  public static final int WIDTH = Atoms.WIDTH;

  /** An expression with its loads replaced, and its value if the prologue can work that out. */
  private record Rewritten(Expr code, @Nullable Sum value) {}

  private final Kernel kernel;
  private final Atoms atoms;
  private final Set<Memory> written;
  private final Prologue prologue;
  private Map<Variable, Sum> values;

  /** The loads that every path to here has made, before any could jump. */
  private Set<Prologue.Fetch> certain = new HashSet<>();

  /** The jumps that may have skipped the present statement. */
  private final Set<Stmt> jumps = new HashSet<>();

  /** How many branches the present expression is in. */
  private int branches;

  private SharedLoads(Kernel kernel, Atoms atoms, Set<Memory> written, Map<Variable, Sum> values) {
    this.kernel = kernel;
    this.atoms = atoms;
    this.written = written;
    this.values = new HashMap<>(values);
    prologue = new Prologue(atoms, written);
  }

  /** The test says which of the host's numbers may be taken for multiples of {@link #WIDTH}. */
  public static Result apply(Kernel kernel, List<Stmt> body, Predicate<Expr.Host> isMultiple) {
    var atoms = new Atoms(kernel, isMultiple);
    List<Stmt> shared =
        new SharedLoads(kernel, atoms, Walk.written(body), Map.of()).stretches(body);
    return new Result(shared, atoms.multiples);
  }

  /** Rewrites a list with prologues of its own. A load after a loop is not moved before it. */
  private List<Stmt> stretches(List<Stmt> body) {
    List<Stmt> out = new ArrayList<>();
    SharedLoads stretch = this;
    for (int next = 0; next < body.size(); ) {
      stretch = new SharedLoads(kernel, atoms, written, stretch.values);
      List<Stmt> own = new ArrayList<>();
      boolean ended = false;
      while (next < body.size() && !ended) {
        ended = Walk.has(body.subList(next, next + 1), Stmt.Loop.class);
        own.addAll(stretch.statement(body.get(next++), false));
      }
      out.addAll(stretch.prologue.statements(stretch.certain));
      out.addAll(own);
    }
    return out;
  }

  /** What lanes run apart belongs to the stretch round it, unless it has a loop. */
  private List<Stmt> statement(Stmt statement, boolean apart) {
    if (statement.bodies().isEmpty()) {
      return List.of(simple(statement));
    } else if (!Walk.has(List.of(statement), Stmt.Loop.class)) {
      if (statement instanceof Stmt.Block block && block.label().equals(Interleaving.COPIES)) {
        return VectorStores.join(list(block.body()), atoms, index -> expression(index).value());
      } else if (apart) {
        return List.of(
            statement instanceof Stmt.If branch ? branch(branch) : block((Stmt.Block) statement));
      }
    }
    return List.of(separate(statement));
  }

  private List<Stmt> list(List<Stmt> body) {
    List<Stmt> out = new ArrayList<>();
    body.forEach(statement -> out.addAll(statement(statement, true)));
    return out;
  }

  private Stmt simple(Stmt statement) {
    if (statement instanceof Stmt.Declare declare) {
      Rewritten value = declare.value() == null ? null : expression(declare.value());
      set(declare.variable(), value == null ? UNSET : value.value());
      return new Stmt.Declare(declare.variable(), value == null ? null : value.code());
    } else if (statement instanceof Stmt.Assign assign) {
      Rewritten value = expression(assign.value());
      set(assign.variable(), value.value());
      return new Stmt.Assign(assign.variable(), value.code());
    }
    Stmt result = statement.map(e -> expression(e).code(), nested -> nested);
    passOver(statement);
    return result;
  }

  private Stmt separate(Stmt statement) {
    if (statement instanceof Stmt.Loop loop) {
      passOver(loop);
      return loop.with(stretches(loop.body()), loop.unroll());
    }
    Stmt result = statement.map(e -> expression(e).code(), this::stretches);
    passOver(statement);
    return result;
  }

  /** Forgets all that a statement may change. */
  private void passOver(Stmt statement) {
    List<Stmt> one = List.of(statement);
    Walk.assigned(one).forEach(variable -> set(variable, null));
    // An atomic or a barrier may tell an item that others have written.
    boolean tells = Walk.has(one, Stmt.Atomic.class) || Walk.has(one, Stmt.Sync.class);
    prologue.stale.addAll(tells ? written : Walk.written(one));
    jumps.addAll(Walk.jumpsOut(one));
  }

  private void set(Variable variable, @Nullable Sum value) {
    prologue.assigned.add(variable);
    values.compute(variable, (unused, old) -> value);
  }

  private Stmt block(Stmt.Block block) {
    Stmt result = new Stmt.Block(block.label(), list(block.body()));
    Walk.assigned(block.body()).forEach(variable -> set(variable, null));
    jumps.remove(new Stmt.Break(block.label()));
    return result;
  }

  private Stmt branch(Stmt.If branch) {
    Rewritten test = expression(branch.test());
    Set<Variable> assigned = Walk.assigned(List.of(branch));
    Map<Variable, Sum> before = valuesOf(assigned);
    Set<Prologue.Fetch> certainBefore = new HashSet<>(certain);
    branches++;
    List<Stmt> then = list(branch.then());
    Map<Variable, Sum> afterThen = valuesOf(assigned);
    Set<Prologue.Fetch> certainThen = certain;
    assigned.forEach(variable -> set(variable, before.get(variable)));
    certain = certainBefore;
    List<Stmt> otherwise = list(branch.otherwise());
    branches--;
    certain.retainAll(certainThen);
    for (Variable variable : assigned) {
      Sum a = Walk.fallsThrough(then) ? afterThen.get(variable) : UNSET;
      Sum b = Walk.fallsThrough(otherwise) ? values.get(variable) : UNSET;
      set(variable, either(test.value(), a, b));
    }
    return new Stmt.If(test.code(), then, otherwise);
  }

  private Map<Variable, Sum> valuesOf(Set<Variable> some) {
    Map<Variable, Sum> found = new HashMap<>();
    some.forEach(variable -> found.compute(variable, (unused, none) -> values.get(variable)));
    return found;
  }

  private @Nullable Sum either(@Nullable Sum test, @Nullable Sum a, @Nullable Sum b) {
    if (UNSET.equals(a) || UNSET.equals(b) || Objects.equals(a, b)) {
      return UNSET.equals(a) ? b : a;
    }
    return test == null || a == null || b == null
        ? null
        : prologue.name(new Expr.Select(atoms.code(test), atoms.code(a), atoms.code(b)));
  }

  private Rewritten expression(Expr whole) {
    if (whole instanceof Expr.Get get) {
      Sum value = values.get(get.variable());
      boolean asAtStart = value == null && !prologue.assigned.contains(get.variable());
      return new Rewritten(
          whole, asAtStart ? prologue.name(whole) : UNSET.equals(value) ? null : value);
    } else if (whole.isAtom()) {
      return new Rewritten(whole, atoms.of(whole));
    }
    List<Sum> operands = new ArrayList<>();
    Set<Prologue.Fetch> outer = certain;
    int depth = branches;
    Expr code =
        whole.map(
            operand -> {
              Rewritten part = expression(operand);
              Optional.ofNullable(part.value()).ifPresent(operands::add);
              if (whole.isLazy()) {
                branches = depth + 1;
                certain = new HashSet<>();
              }
              return part.code();
            });
    certain = outer;
    branches = depth;
    if (operands.size() < whole.operands().size()) {
      return new Rewritten(code, null);
    }
    return code instanceof Expr.Load load
        ? load(load, operands.get(0))
        : new Rewritten(code, operation(whole, operands));
  }

  private boolean isReached() {
    return branches == 0 && jumps.isEmpty();
  }

  private Rewritten load(Expr.Load load, Sum index) {
    Memory memory = load.memory();
    var fetch = new Prologue.Fetch(memory, load.type(), index);
    if (!memory.isBuffer()
        || prologue.stale.contains(memory)
        || !(isReached() || (fetch.isElement() && kernel.isFlatBuffer(memory)))) {
      return new Rewritten(load, null);
    }
    if (jumps.isEmpty()) {
      certain.add(fetch);
    }
    Expr shared = prologue.load(fetch, load);
    return new Rewritten(shared, atoms.of(shared));
  }

  private @Nullable Sum operation(Expr whole, List<Sum> operands) {
    if (whole instanceof Expr.Binary binary && whole.type() == Primitive.INT) {
      Sum a = operands.get(0);
      Sum b = operands.get(1);
      Sum sum =
          switch (binary.operator()) {
            case ADD -> a.plus(b);
            case SUBTRACT -> a.plus(b.times(Sum.of(-1)));
            case MULTIPLY -> a.times(b);
            case SHIFT_LEFT -> b.size() == 0 ? a.times(Sum.of(1 << b.constant())) : null;
            default -> null;
          };
      if (sum != null) {
        return sum.size() > LONGEST_SUM ? prologue.name(atoms.code(sum)) : sum;
      }
    }
    if (!canMove(whole)) {
      return null;
    }
    Iterator<Sum> next = operands.iterator();
    Expr moved = whole.map(operand -> atoms.code(next.next()));
    return prologue.name(
        moved instanceof Expr.Binary binary && !(isReached() && binary.operator().isDivision())
            ? new Expr.Binary(
                binary.operator(), binary.left(), binary.right(), false, binary.type())
            : moved);
  }

  /** Whether the prologue may compute it too, and would get the same. */
  private boolean canMove(Expr whole) {
    if (kernel.fast() && whole.type() instanceof Primitive type && type.isFloating()) {
      return false; // A driver may round two copies differently.
    } else if (whole instanceof Expr.Binary binary) {
      return binary.type() instanceof Primitive
          && (isReached()
              || !binary.operator().isDivision()
              || (binary.right() instanceof Expr.Literal divisor && divisor.value().bits() != 0));
    } else if (whole instanceof Expr.Intrinsic call) {
      return call.type() instanceof Primitive
          && call.operands().stream().allMatch(operand -> operand.type() instanceof Primitive)
          && (isReached() || !call.builtin().canThrow());
    }
    return whole instanceof Expr.Row
        ? isReached()
        : whole instanceof Expr.Convert
            || whole instanceof Expr.Select
            || whole instanceof Expr.Invert
            || whole instanceof Expr.Negate
            || whole instanceof Expr.Component;
  }
}
