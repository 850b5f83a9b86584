package dev.kiln.compiler.ir;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Searches and rewrites lists of statements. */
public final class Walk {
  private Walk() {}

  /** All statements, nested ones too, each before its parts. */
  public static List<Stmt> statements(List<Stmt> body) {
    List<Stmt> all = new ArrayList<>();
    collect(body, all);
    return all;
  }

  /** Those of one kind. */
  public static <T extends Stmt> List<T> statements(List<Stmt> body, Class<T> kind) {
    return only(kind, statements(body));
  }

  private static void collect(List<Stmt> body, List<Stmt> all) {
    for (Stmt statement : body) {
      all.add(statement);
      for (List<Stmt> nested : statement.bodies()) {
        collect(nested, all);
      }
    }
  }

  /** All expressions and their parts. */
  public static List<Expr> expressions(List<Stmt> body) {
    List<Expr> all = new ArrayList<>();
    for (Stmt statement : statements(body)) {
      statement.expressions().forEach(expression -> parts(expression, all));
    }
    return all;
  }

  /** Those of one kind. */
  public static <T extends Expr> List<T> expressions(List<Stmt> body, Class<T> kind) {
    return only(kind, expressions(body));
  }

  private static <T> List<T> only(Class<T> kind, List<?> all) {
    List<T> some = new ArrayList<>();
    for (Object one : all) {
      if (kind.isInstance(one)) {
        some.add(kind.cast(one));
      }
    }
    return some;
  }

  private static void parts(Expr expression, List<Expr> all) {
    all.add(expression);
    for (Expr operand : expression.operands()) {
      parts(operand, all);
    }
  }

  /** All expressions, with those of each helper after its first call. */
  public static List<Expr> withHelpers(List<Stmt> body) {
    List<Expr> all = new ArrayList<>();
    enter(body, all, new HashSet<>());
    return all;
  }

  private static void enter(List<Stmt> body, List<Expr> all, Set<Helper> seen) {
    for (Expr part : expressions(body)) {
      all.add(part);
      if (part instanceof Expr.Call call && seen.add(call.helper())) {
        enter(call.helper().body(), all, seen);
      }
    }
  }

  public static boolean has(List<Stmt> body, Class<? extends Stmt> kind) {
    return !statements(body, kind).isEmpty();
  }

  public static List<Expr.Checked> checks(List<Stmt> body) {
    return expressions(body, Expr.Checked.class);
  }

  public static boolean hasChecks(List<Stmt> body) {
    return !checks(body).isEmpty();
  }

  /** Whether there is a loop, in the statements or in a helper that they call. */
  public static boolean loops(List<Stmt> body) {
    return has(body, Stmt.Loop.class)
        || expressions(body, Expr.Call.class).stream().anyMatch(call -> call.helper().loops());
  }

  public static Set<Variable> declared(List<Stmt> body) {
    Set<Variable> declared = new LinkedHashSet<>();
    statements(body, Stmt.Declare.class).forEach(declare -> declared.add(declare.variable()));
    return declared;
  }

  /**
   * The variables that are assigned after their declaration, in the order of their first
   * assignment.
   */
  public static Set<Variable> assigned(List<Stmt> body) {
    Set<Variable> assigned = new LinkedHashSet<>();
    for (Stmt statement : statements(body)) {
      if (statement instanceof Stmt.Assign assign) {
        assigned.add(assign.variable());
      } else if (statement instanceof Stmt.Atomic atomic && atomic.result() != null) {
        assigned.add(atomic.result());
      } else if (statement instanceof Stmt.Exchange exchange && exchange.result() != null) {
        assigned.add(exchange.result());
      }
    }
    return assigned;
  }

  public static Set<Memory> written(List<Stmt> body) {
    Set<Memory> written = new LinkedHashSet<>();
    for (Stmt statement : statements(body)) {
      if (statement instanceof Stmt.Store store) {
        written.add(store.memory());
      } else if (statement instanceof Stmt.Atomic atomic) {
        written.add(atomic.memory());
      } else if (statement instanceof Stmt.Exchange exchange) {
        written.add(exchange.scratch());
      } else if (statement instanceof Stmt.Instruction instruction) {
        instruction.expressions().stream()
            .limit(1)
            .forEach(place -> written.add(((Expr.Load) place).memory()));
      }
    }
    return written;
  }

  public static Set<Memory> read(List<Stmt> body) {
    Set<Memory> read = new LinkedHashSet<>();
    statements(body, Stmt.Atomic.class).forEach(atomic -> read.add(atomic.memory()));
    expressions(body, Expr.Load.class).forEach(load -> read.add(load.memory()));
    return read;
  }

  /** The memories that are read, and then those that are only written. */
  public static Set<Memory> accessed(List<Stmt> body) {
    Set<Memory> accessed = read(body);
    accessed.addAll(written(body));
    return accessed;
  }

  /** Applies a function to each statement's own expressions, at any depth. */
  public static List<Stmt> mapExpressions(List<Stmt> body, UnaryOperator<Expr> f) {
    return body.stream()
        .map(statement -> statement.map(f, nested -> mapExpressions(nested, f)))
        .toList();
  }

  /** Replaces every expression and each of its parts, from the leaves up. */
  public static List<Stmt> rewriteExpressions(List<Stmt> body, UnaryOperator<Expr> f) {
    return mapExpressions(body, whole -> whole.rewrite(f));
  }

  /** Replaces each statement by any number of others, innermost first. */
  public static List<Stmt> rewrite(List<Stmt> body, Function<Stmt, List<Stmt>> f) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      result.addAll(f.apply(statement.map(e -> e, nested -> rewrite(nested, f))));
    }
    return result;
  }

  /** The statements with a break to a label in place of each return. */
  public static List<Stmt> returningTo(Label end, List<Stmt> body) {
    return rewrite(body, s -> List.of(s instanceof Stmt.Return ? new Stmt.Break(end) : s));
  }

  /** Whether running the statements can go on to what follows them. It errs towards yes. */
  public static boolean fallsThrough(List<Stmt> body) {
    if (body.isEmpty()) {
      return true;
    }
    Stmt last = body.get(body.size() - 1);
    return last instanceof Stmt.If branch
        ? fallsThrough(branch.then()) || fallsThrough(branch.otherwise())
        : !last.isJump();
  }

  /** The returns among some statements, and their breaks and continues that go outside them. */
  public static Set<Stmt> jumpsOut(List<Stmt> body) {
    List<Stmt> all = statements(body);
    Set<Stmt> jumps = new LinkedHashSet<>();
    all.stream().filter(s -> s.isJump() && !(s instanceof Stmt.Fault)).forEach(jumps::add);
    for (Stmt statement : all) {
      if (statement instanceof Stmt.Block block) {
        jumps.remove(new Stmt.Break(block.label()));
      } else if (statement instanceof Stmt.Loop loop) {
        jumps.remove(new Stmt.Break(loop.label()));
        jumps.remove(new Stmt.Continue(loop.label()));
      }
    }
    return jumps;
  }

  @SafeVarargs
  public static List<Stmt> concat(List<? extends Stmt>... parts) {
    List<Stmt> all = new ArrayList<>();
    for (List<? extends Stmt> part : parts) {
      all.addAll(part);
    }
    return all;
  }
}
