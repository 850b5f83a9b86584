package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Recognises an update in a store, however it is spelled. */
final class UpdateFinder {
  /** How many variables the old value may pass through on its way to the store. */
  private static final int MOST_HOPS = 6;

  /** How many statements of helpers are looked into, and how large their values may grow. */
  private static final int MOST_IN_LINE = 64;

  private final List<Stmt> body;
  private final Set<Variable> assigned;
  private final Map<Expr, Polynomial> values;
  private final Map<Variable, Stmt.Declare> definitions = new HashMap<>();
  private final Map<Variable, Integer> uses = new HashMap<>();

  /** The map has the value of each node by the time that its store is looked at. */
  UpdateFinder(List<Stmt> body, Map<Expr, Polynomial> values) {
    this.values = values;
    this.body = body;
    assigned = Walk.assigned(body);
    for (Stmt statement : Walk.statements(body)) {
      if (statement instanceof Stmt.Declare declare) {
        definitions.put(declare.variable(), declare);
      }
    }
    for (Expr part : Walk.expressions(body)) {
      if (part instanceof Expr.Get get) {
        uses.merge(get.variable(), 1, Integer::sum);
      } else if (isPresence(part) && part.operands().get(0) instanceof Expr.Get get) {
        uses.merge(get.variable(), -1, Integer::sum);
      }
    }
  }

  /** Whether it tells if an element is null, which no update changes. */
  private static boolean isPresence(Expr value) {
    return value instanceof Expr.Component part
        && ((RecordType) part.record().type()).isNullable()
        && part.type() == Primitive.BOOLEAN;
  }

  /**
   * Null if the store is no such update.
   *
   * @param branch one that does nothing but the store, as in {@code if (v > a[k]) a[k] = v}
   * @param before the value of the element before the store
   */
  @Nullable Update find(
      Stmt.Store store, Stmt.@Nullable If branch, Polynomial index, Polynomial before) {
    if (store.memory().element() instanceof EnumType) {
      return null;
    }
    Update guarded = branch == null ? null : new Attempt(store, branch, index, before).find();
    return guarded != null ? guarded : new Attempt(store, store, index, before).find();
  }

  /** Takes the value of a store apart into the update and its operands. */
  private final class Attempt {
    private final Stmt.Store store;
    private final Stmt statement;
    private final Polynomial place;
    private final Variable old;
    private final Polynomial before;
    private final IdentityHashMap<Stmt, List<Stmt>> preludes = new IdentityHashMap<>();
    private final List<Expr> loads = new ArrayList<>();
    private final Map<List<Object>, Expr> operands = new HashMap<>();
    private final Map<Variable, Expr> templates = new HashMap<>();
    private final Map<Variable, Integer> met = new HashMap<>();
    private final Map<Variable, Boolean> carriers = new HashMap<>();

    /** The variables of the branch, which go with it. */
    private final Map<Expr, Expr> inner = new HashMap<>();

    private final Set<Variable> accumulators = new HashSet<>();
    private @Nullable Expr index;
    private boolean failed;
    private int inLined = MOST_IN_LINE;

    Attempt(Stmt.Store store, Stmt statement, Polynomial place, Polynomial before) {
      this.store = store;
      this.statement = statement;
      this.place = place;
      this.before = before;
      old = new Variable("old", store.value().type(), false);
    }

    @Nullable Update find() {
      boolean readsOld = carries(store.value(), MOST_HOPS);
      Expr next;
      if (statement instanceof Stmt.If branch && carries(branch.test(), MOST_HOPS)) {
        if (branch.then().size() > MOST_HOPS + 1) {
          return null;
        }
        for (Stmt part : branch.then()) {
          if (part instanceof Stmt.Declare declare && declare.value() != null) {
            inner.put(declare.variable().get(), declare.value());
          }
        }
        Expr test = template(branch.test(), branch, false);
        next = new Expr.Select(test, template(store.value(), branch, true), old.get());
      } else if (statement instanceof Stmt.Store && readsOld) {
        next = template(store.value(), store, false);
      } else {
        return null;
      }
      boolean unused =
          met.entrySet().stream().allMatch(e -> e.getValue().equals(uses.get(e.getKey())));
      if (failed || index == null || !unused) {
        return null;
      }
      List<Step> steps;
      if (old.type() instanceof Primitive) {
        var step = new Step(Family.of(next, old), store, index, List.of(), old, next);
        // Without a family, items that surely meet are refused. Only data can hide that they do.
        boolean wanted = step.family() != null || (readsOld && place.any(s -> s.followsData));
        steps = wanted ? List.of(step) : List.of();
      } else {
        steps = ComponentSteps.of(store, index, old, next);
      }
      return steps.isEmpty() ? null : new Update(steps, statement, preludes, loads);
    }

    private boolean carries(Expr value, int hops) {
      return isOld(value)
          || (value instanceof Expr.Get get && carries(get.variable(), hops))
          || (!isPresence(value) && value.operands().stream().anyMatch(e -> carries(e, hops)));
    }

    private boolean carries(Variable variable, int hops) {
      Boolean known = carriers.get(variable);
      Stmt.Declare declare = definitions.get(variable);
      if (known == null && hops > 0 && declare != null && declare.value() != null) {
        known =
            assigned.contains(variable)
                ? isOld(declare.value())
                : carries(declare.value(), hops - 1);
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
    private Expr template(Expr value, Stmt in, boolean lazy) {
      List<Stmt> prelude = preludes.computeIfAbsent(in, unused -> new ArrayList<>());
      if (isOld(value)) {
        loads.add(value);
        if (index == null) {
          // Only a store that is sure to run would check the index anyway.
          failed |= lazy && in != store;
          index = name("index", value.operands().get(0), prelude);
        } else if (!lazy) {
          prelude.add(new Stmt.Evaluate(value.operands().get(0)));
        }
        if (in instanceof Stmt.Declare declare
            && value.equals(declare.value())
            && old.type() instanceof RecordType record
            && record.isNullable()) {
          // The tests for null still read this much of it.
          Expr present = Build.component(Build.load(store.memory(), index), 1);
          Expr marked =
              new Expr.Construct(
                  record, List.of(Build.zero(record.components().get(0).type()), present));
          prelude.add(new Stmt.Declare(declare.variable(), marked));
        }
        return old.get();
      } else if (value instanceof Expr.Convert convert) {
        return Build.convert(convert.type(), template(convert.operand(), in, lazy));
      } else if (!carries(value, MOST_HOPS)) {
        return value instanceof Expr.Literal ? value : operand(value, in, prelude, lazy);
      } else if (value instanceof Expr.Checked checked
          && !lazy
          && checked.kind() == Expr.Checked.Kind.HOLDS
          && !carries(checked.limit(), MOST_HOPS)) {
        prelude.add(
            new Stmt.Evaluate(
                new Expr.Checked(
                    checked.kind(), Build.ZERO, checked.limit(), checked.width(), checked.site())));
        return template(checked.value(), in, false);
      } else if (value instanceof Expr.Load) {
        failed = true;
        return value;
      } else if (value instanceof Expr.Get get) {
        if (met.merge(get.variable(), 1, Integer::sum) == 1) {
          Stmt.Declare declare = Objects.requireNonNull(definitions.get(get.variable()));
          Expr first = declare.expressions().get(0);
          templates.put(
              get.variable(),
              inner.containsKey(get) ? template(first, in, true) : template(first, declare, false));
        }
        Expr start = Objects.requireNonNull(templates.get(get.variable()));
        return assigned.contains(get.variable()) ? accumulated(get, prelude) : start;
      }

      List<Expr> parts = new ArrayList<>();
      Expr result =
          value.map(
              operand -> {
                parts.add(template(operand, in, lazy || (value.isLazy() && !parts.isEmpty())));
                return parts.get(parts.size() - 1);
              });
      return result instanceof Expr.Call call ? inLine(call) : ComponentSteps.folded(result);
    }

    /** A variable that starts as the element and takes updates can start as the identity. */
    private Expr accumulated(Expr.Get total, List<Stmt> prelude) {
      Variable variable = total.variable();
      if (!(old.type() instanceof Primitive type)) {
        failed = true;
        return total;
      }
      Set<@Nullable Family> families = new HashSet<>();
      for (Iterator<Stmt> steps = Walk.statements(body).iterator(); steps.hasNext(); ) {
        Stmt step = steps.next();
        Expr next;
        if (step instanceof Stmt.If branch
            && branch.test().any(total::equals)
            && branch.otherwise().isEmpty()
            && branch.then().size() == 1
            && branch.then().get(0) instanceof Stmt.Assign assign
            && assign.variable().equals(variable)) {
          steps.next();
          next = new Expr.Select(branch.test(), assign.value(), total);
        } else if (step instanceof Stmt.Assign assign && assign.variable().equals(variable)) {
          next = assign.value();
        } else {
          continue;
        }
        families.add(Family.of(next, variable));
        // A comparison of floats treats NaN and -0.0 in its own way.
        failed |=
            type.isFloating()
                && next.any(e -> e instanceof Expr.Select s && s.test().any(total::equals));
        met.merge(
            variable, Collections.frequency(Walk.expressions(List.of(step)), total), Integer::sum);
      }
      Family family = families.size() == 1 ? families.iterator().next() : null;
      // Floats that an id selects are likely to be the item's own, and must keep their bits.
      if (family == null
          || !type.equals(variable.type())
          || type == Primitive.BOOLEAN
          || inner.containsKey(total)
          || (type.isFloating()
              && place.any(s -> s.spread == Symbol.Spread.VARYING && !s.followsData))) {
        failed = true;
        return total;
      }
      Objects.requireNonNull(preludes.get(definitions.get(variable)))
          .add(new Stmt.Declare(variable, new Expr.Literal(family.identity(type))));
      failed |= !accumulators.add(variable);
      return family.apply(old.get(), name("operand", total, prelude));
    }

    private Expr operand(Expr value, Stmt in, List<Stmt> prelude, boolean lazy) {
      // The limit of a check has no value of its own.
      List<Object> key =
          List.of(values.containsKey(value) ? values.get(value) : value, value.type());
      Expr known = operands.get(key);
      if (known != null && (lazy || !value.canFault())) {
        return known;
      }
      if (lazy
          && value.any(
              e -> e instanceof Expr.Checked || e instanceof Expr.Call || inner.containsKey(e))) {
        failed |= in != statement;
        return withoutInner(value);
      }
      Expr named = name("operand", value, prelude);
      operands.putIfAbsent(key, named);
      return known != null ? known : named;
    }

    private Expr withoutInner(Expr value) {
      return value.rewrite(e -> inner.containsKey(e) ? withoutInner(inner.get(e)) : e);
    }

    private Expr name(String name, Expr value, List<Stmt> prelude) {
      if (value.isAtom() && value.isStable()) {
        return value;
      }
      var variable = new Variable(name, value.type(), false);
      prelude.add(new Stmt.Declare(variable, value));
      return variable.get();
    }

    /** The value of a helper that runs in a straight line. */
    private Expr inLine(Expr.Call call) {
      Map<Expr, Expr> known = new HashMap<>();
      for (int i = 0; i < call.operands().size(); i++) {
        known.put(call.helper().parameters().get(i).get(), call.operands().get(i));
      }
      UnaryOperator<Expr> substitute =
          e ->
              e instanceof Expr.Call nested
                  ? inLine(nested)
                  : ComponentSteps.folded(known.getOrDefault(e, e));
      for (Stmt part : call.helper().body()) {
        if (--inLined < 0) {
          return call;
        } else if (part instanceof Stmt.Return last) {
          return last.expressions().get(0).rewrite(substitute);
        } else if (part instanceof Stmt.Declare declare && declare.value() != null) {
          Expr value = declare.value().rewrite(substitute);
          if (Walk.expressions(List.of(new Stmt.Evaluate(value))).size() > MOST_IN_LINE) {
            return call;
          }
          known.put(declare.variable().get(), value);
        } else {
          return call;
        }
      }
      return call;
    }
  }
}
