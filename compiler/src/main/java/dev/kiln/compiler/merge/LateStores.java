package dev.kiln.compiler.merge;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Moves stores down, and out of the branches in which items differ. Then all lanes load before any
 * stores, and the stores of neighbours meet.
 */
public final class LateStores {
  /** The variables that hold a store until it is made. */
  private record Held(Memory memory, Variable due, Variable index, Variable value) {
    Held(Memory memory, boolean mutable) {
      this(
          memory,
          new Variable("stores", Primitive.BOOLEAN, true),
          new Variable("at", Primitive.INT, mutable),
          new Variable("value", memory.element(), mutable));
    }
  }

  private final Variance variance;

  /** Those of the outermost statement that is being rewritten, which they are declared before. */
  private final Map<Memory, Held> held = new LinkedHashMap<>();

  private LateStores(Variance variance) {
    this.variance = variance;
  }

  public static List<Stmt> apply(List<Stmt> body) {
    return new LateStores(new Variance(body, Merge.NONE, null)).closed(body);
  }

  /** Statements that have made all their stores by their end. */
  private List<Stmt> closed(List<Stmt> body) {
    List<Stmt> out = new ArrayList<>();
    Map<Held, Boolean> open = new LinkedHashMap<>();
    for (Stmt statement : body) {
      close(open, waiting -> mustPrecede(waiting, statement), out);
      held.clear();
      if (isMovable(statement)) {
        var store = (Stmt.Store) statement;
        var own = new Held(store.memory(), false);
        out.add(new Stmt.Declare(own.value(), store.value()));
        out.add(new Stmt.Declare(own.index(), store.index()));
        open.put(own, true);
        continue;
      }
      List<Stmt> rewritten = statement(statement, open);
      for (Held one : held.values()) {
        out.add(new Stmt.Declare(one.due(), Build.FALSE));
        out.add(new Stmt.Declare(one.index(), null));
        out.add(new Stmt.Declare(one.value(), null));
      }
      out.addAll(rewritten);
    }
    close(open, waiting -> true, out);
    return out;
  }

  /** The map gets the stores that are left open, and whether every item makes each. */
  private List<Stmt> statement(Stmt statement, Map<Held, Boolean> open) {
    if (isMovable(statement)) {
      var store = (Stmt.Store) statement;
      Held into = held.computeIfAbsent(store.memory(), memory -> new Held(memory, true));
      open.put(into, true);
      return List.of(
          new Stmt.Assign(into.value(), store.value()),
          new Stmt.Assign(into.index(), store.index()),
          new Stmt.Assign(into.due(), Build.TRUE));
    } else if (statement instanceof Stmt.If branch && variance.varies(branch.test())) {
      Map<Held, Boolean> then = new LinkedHashMap<>();
      Map<Held, Boolean> otherwise = new LinkedHashMap<>();
      Stmt result =
          new Stmt.If(
              branch.test(), branch(branch.then(), then), branch(branch.otherwise(), otherwise));
      then.forEach((one, always) -> open.put(one, always && otherwise.getOrDefault(one, false)));
      otherwise.keySet().forEach(one -> open.putIfAbsent(one, false));
      return List.of(result);
    }
    return List.of(statement.map(e -> e, nested -> new LateStores(variance).closed(nested)));
  }

  private List<Stmt> branch(List<Stmt> body, Map<Held, Boolean> open) {
    List<Stmt> out = new ArrayList<>();
    for (Stmt statement : body) {
      close(open, waiting -> mustPrecede(waiting, statement), out);
      out.addAll(statement(statement, open));
    }
    return out;
  }

  private static boolean isMovable(Stmt statement) {
    return statement instanceof Stmt.Store store
        && store.memory().isBuffer()
        && store.value().type() instanceof Primitive
        && store.value().type().equals(store.memory().element());
  }

  private static boolean mustPrecede(Held store, Stmt statement) {
    List<Stmt> one = List.of(statement);
    return Walk.accessed(one).contains(store.memory())
        || !Walk.jumpsOut(one).isEmpty()
        || Walk.statements(one).stream()
            .anyMatch(
                s ->
                    s instanceof Stmt.Fault
                        || s instanceof Stmt.Loop
                        || (Mergeable.isEffect(s) && !(s instanceof Stmt.Store)));
  }

  private static void close(Map<Held, Boolean> open, Predicate<Held> which, List<Stmt> out) {
    for (Held one : open.keySet().stream().filter(which).toList()) {
      Stmt store = Build.store(one.memory(), one.index().get(), one.value().get());
      out.add(
          Objects.requireNonNull(open.remove(one)) ? store : Build.when(one.due().get(), store));
      if (one.index().mutable()) {
        out.add(new Stmt.Assign(one.due(), Build.FALSE));
      }
    }
  }
}
