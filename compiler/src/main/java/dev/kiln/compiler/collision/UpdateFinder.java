package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises a commutative update in a store, however it is spelled. */
final class UpdateFinder {
  /** How many variables the old value may pass through on its way to the store. */
  private static final int MOST_HOPS = 4;

  private final Map<Expr, Polynomial> values;
  private final Map<Variable, Stmt.Declare> definitions = new HashMap<>();
  private final Map<Variable, Integer> uses = new HashMap<>();

  /** The map has the value of each node by the time that its store is looked at. */
  UpdateFinder(List<Stmt> body, Map<Expr, Polynomial> values) {
    this.values = values;
    Set<Variable> assigned = Walk.assigned(body);
    for (Stmt statement : Walk.statements(body)) {
      if (statement instanceof Stmt.Declare declare && !assigned.contains(declare.variable())) {
        definitions.put(declare.variable(), declare);
      }
    }
    for (Expr part : Walk.expressions(body)) {
      if (part instanceof Expr.Get get) {
        uses.merge(get.variable(), 1, Integer::sum);
      }
    }
  }

  /**
   * Null if the store is no such update.
   *
   * @param branch one that does nothing but the store, as in {@code if (v > a[k]) a[k] = v}
   * @param before the value of the element before the store
   */
  @Nullable Update find(Stmt.Store store, Stmt.@Nullable If branch, Polynomial before) {
    if (!(store.value().type() instanceof Primitive type)
        || !type.equals(store.memory().element())) {
      return null;
    }
    var attempt = new Attempt(type, before);
    if (attempt.carries(store.value(), MOST_HOPS)) {
      return attempt.finish(store, store, attempt.template(store.value(), store, false));
    } else if (branch == null || !attempt.carries(branch.test(), MOST_HOPS)) {
      return null;
    }
    Expr test = attempt.template(branch.test(), branch, false);
    Expr value = attempt.template(store.value(), branch, true);
    return attempt.finish(store, branch, new Expr.Select(test, value, attempt.old.get()));
  }

  /** Takes the value of a store apart into the update and its operands. */
  private final class Attempt {
    final Variable old;
    private final Polynomial before;
    private final IdentityHashMap<Stmt, List<Stmt>> preludes = new IdentityHashMap<>();
    private final List<Expr> loads = new ArrayList<>();
    private final Map<List<Object>, Expr> operands = new HashMap<>();
    private final Map<Variable, Expr> templates = new HashMap<>();
    private final Map<Variable, Integer> met = new HashMap<>();
    private final Map<Variable, Boolean> carriers = new HashMap<>();
    private @Nullable Expr index;
    private boolean failed;

    Attempt(Primitive type, Polynomial before) {
      old = new Variable("old", type, false);
      this.before = before;
    }

    @Nullable Update finish(Stmt.Store store, Stmt statement, Expr next) {
      Family family = failed ? null : Family.of(next, old);
      boolean unused =
          met.entrySet().stream().allMatch(e -> e.getValue().equals(uses.get(e.getKey())));
      return family == null || index == null || !unused
          ? null
          : new Update(family, store, index, old, next, statement, preludes, loads);
    }

    boolean carries(Expr value, int hops) {
      return value.any(
          e -> isOld(e) || (e instanceof Expr.Get get && carries(get.variable(), hops)));
    }

    private boolean carries(Variable variable, int hops) {
      Boolean known = carriers.get(variable);
      Stmt.Declare declare = definitions.get(variable);
      if (known == null && hops > 0 && declare != null && declare.value() != null) {
        known = carries(declare.value(), hops - 1);
        carriers.put(variable, known);
      }
      return known != null && known;
    }

    private boolean isOld(Expr value) {
      return value instanceof Expr.Load && before.equals(values.get(value));
    }

    /**
     * What is lazy is evaluated only sometimes, so it cannot go into the prelude if it can fault.
     */
    Expr template(Expr value, Stmt in, boolean lazy) {
      List<Stmt> prelude = preludes.computeIfAbsent(in, unused -> new ArrayList<>());
      if (isOld(value)) {
        loads.add(value);
        if (index == null) {
          failed |= lazy;
          index = name("index", value.operands().get(0), prelude);
        } else if (!lazy) {
          prelude.add(new Stmt.Evaluate(value.operands().get(0)));
        }
        return old.get();
      } else if (value instanceof Expr.Convert convert) {
        return Build.convert(convert.type(), template(convert.operand(), in, lazy));
      } else if (!carries(value, MOST_HOPS)) {
        return value instanceof Expr.Literal ? value : operand(value, prelude, lazy);
      } else if (value instanceof Expr.Checked) {
        failed = true;
        return value;
      } else if (value instanceof Expr.Get get) {
        if (met.merge(get.variable(), 1, Integer::sum) == 1) {
          Stmt.Declare declare = Objects.requireNonNull(definitions.get(get.variable()));
          templates.put(get.variable(), template(declare.expressions().get(0), declare, false));
        }
        return Objects.requireNonNull(templates.get(get.variable()));
      }
      boolean chooses =
          value instanceof Expr.Select
              || (value instanceof Expr.Binary binary && binary.operator().isLazy());
      List<Expr> parts = new ArrayList<>();
      Expr result =
          value.map(
              operand -> {
                parts.add(template(operand, in, lazy || (chooses && !parts.isEmpty())));
                return parts.get(parts.size() - 1);
              });
      return result instanceof Expr.Call call ? inLine(call) : result;
    }

    private Expr operand(Expr value, List<Stmt> prelude, boolean lazy) {
      List<Object> key = List.of(Objects.requireNonNull(values.get(value)), value.type());
      Expr known = operands.get(key);
      if (known != null && (lazy || !value.canFault())) {
        return known;
      }
      failed |= lazy && value.any(e -> e instanceof Expr.Checked || e instanceof Expr.Call);
      Expr named = name("operand", value, prelude);
      operands.putIfAbsent(key, named);
      return known != null ? known : named;
    }

    private Expr name(String name, Expr value, List<Stmt> prelude) {
      if (value.isAtom() && value.isStable()) {
        return value;
      }
      var variable = new Variable(name, value.type(), false);
      prelude.add(new Stmt.Declare(variable, value));
      return variable.get();
    }

    /** The value of a helper that only returns one. */
    private Expr inLine(Expr.Call call) {
      List<Variable> parameters = call.helper().parameters();
      return call.helper().body().get(0) instanceof Stmt.Return only
          ? only.expressions()
              .get(0)
              .rewrite(
                  e ->
                      e instanceof Expr.Get get
                          ? call.operands().get(parameters.indexOf(get.variable()))
                          : e)
          : call;
    }
  }
}
