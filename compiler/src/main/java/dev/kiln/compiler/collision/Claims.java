package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a read, a change and a write of one element in a block that can run as one step, where
 * the {@link UpdateFinder} cannot: the value is also used, as in {@code slot = counts[b[i]]++}, or
 * the change takes statements. Such a block is a claim, and stands where the element is first read.
 */
final class Claims {
  /** How many statements may lie between the read and the write. */
  private static final int REACH = 64;

  private final Accesses accesses;
  private @Nullable Label made;

  private Claims(Accesses accesses) {
    this.accesses = accesses;
  }

  /** The accesses with one more claim; null if there is none. */
  static @Nullable Accesses next(Accesses accesses) {
    var claims = new Claims(accesses);
    List<Stmt> body = claims.search(accesses.body);
    return claims.made == null ? null : accesses.with(body, claims.made);
  }

  /** A claim reads the element, works, stores, and hands on what it read. */
  static Update update(Stmt.Block claim) {
    List<Stmt> body = claim.body();
    var read = (Stmt.Declare) body.get(0);
    var store = (Stmt.Store) body.get(body.size() - 2);
    Variable result = ((Stmt.Assign) body.get(body.size() - 1)).variable();
    List<Stmt> work = body.subList(1, body.size() - 2);
    Variable old = read.variable();
    Family family = work.isEmpty() ? Family.of(store.value(), old) : null;
    var step = new Step(family, store, store.index(), List.of(), old, work, store.value(), result);
    return new Update(List.of(step), claim, new IdentityHashMap<>(), read.expressions());
  }

  private List<Stmt> search(List<Stmt> block) {
    for (int end = 0; made == null && end < block.size(); end++) {
      Accesses.Change change = accesses.changes.get(block.get(end));
      for (int start = Math.max(0, end - REACH); change != null && start <= end; start++) {
        Stmt first = block.get(start);
        Expr load =
            first instanceof Stmt.Loop ? null : surely(first.expressions(), is(change.before()));
        if (load != null) {
          List<Stmt> claimed = claim(block.subList(start, block.size()), end - start, load, change);
          if (claimed != null) {
            return Walk.concat(block.subList(0, start), claimed);
          }
          break;
        }
      }
    }
    return block.stream()
        .map(s -> made != null || accesses.isClaim(s) ? s : s.map(e -> e, this::search))
        .toList();
  }

  /** The statements start with the load, and have the store at the given position. */
  private @Nullable List<Stmt> claim(List<Stmt> all, int end, Expr load, Accesses.Change change) {
    var store = (Stmt.Store) all.get(end);
    var old = new Variable("old", load.type(), false);
    var result = new Variable("before", load.type(), true);
    var updated = new Variable("after", load.type(), false);
    List<Stmt> between =
        Walk.concat(all.subList(0, end), List.of(new Stmt.Declare(updated, store.value())));
    List<Stmt> rest = all.subList(end + 1, all.size());
    Predicate<Expr> readBack =
        Walk.written(rest).contains(store.memory()) ? e -> false : is(change.after());
    Update known = change.update();
    if (known != null
        && Walk.expressions(between).stream().filter(is(change.before())).count()
            <= known.loads().size()
        && Walk.expressions(rest).stream().noneMatch(readBack)) {
      return null;
    }

    List<Stmt> passed = replace(between, is(change.before()), old);
    List<Stmt> work = neededFor(updated, passed);
    if (!Walk.expressions(work).contains(old.get()) || !mayGoFirst(work, store, passed)) {
      return null;
    }
    Expr next = updated.get();
    // Without work, the change can be one of the device's own atomics.
    while (!work.isEmpty()
        && work.get(work.size() - 1) instanceof Stmt.Declare last
        && last.value() != null
        && (last.value().isAtom() || next.equals(last.variable().get()))) {
      next = next.rewrite(e -> e.equals(last.variable().get()) ? last.expressions().get(0) : e);
      work.remove(work.size() - 1);
    }
    var index = new Variable("index", store.index().type(), false);
    made = new Label("claim");
    List<Stmt> steps =
        Walk.concat(
            List.of(new Stmt.Declare(old, load.map(e -> index.get()))),
            work,
            List.of(
                new Stmt.Store(store.memory(), next, index.get(), false, store.origin()),
                new Stmt.Assign(result, old.get())));
    return Walk.concat(
        List.of(
            new Stmt.Declare(index, load.operands().get(0)),
            new Stmt.Declare(result, Build.zero(load.type())),
            new Stmt.Block(made, steps)),
        replace(between, is(change.before()), result),
        replace(rest, readBack, updated));
  }

  /** Whether the work and the store give the same if they run before some statements. */
  private boolean mayGoFirst(List<Stmt> work, Stmt.Store store, List<Stmt> passed) {
    Set<Object> written =
        Walk.written(passed).stream().map(accesses::storage).collect(Collectors.toSet());
    return Walk.jumpsOut(passed).isEmpty()
        && !Walk.has(passed, Stmt.Sync.class)
        && !Walk.has(passed, Stmt.Fault.class)
        && !Walk.has(work, Stmt.Effect.class)
        && Walk.written(work).isEmpty()
        && Walk.declared(work).containsAll(Walk.assigned(work))
        && Walk.read(work).stream().map(accesses::storage).noneMatch(written::contains)
        && Walk.accessed(passed).stream()
            .map(accesses::storage)
            .noneMatch(accesses.storage(store.memory())::equals);
  }

  /** Those of some statements from which a variable gets its value. */
  private List<Stmt> neededFor(Variable variable, List<Stmt> body) {
    Set<Variable> needed = new HashSet<>(Set.of(variable));
    List<Stmt> work = new ArrayList<>();
    for (int i = body.size() - 1; i >= 0; i--) {
      List<Stmt> one = List.of(body.get(i));
      if (!Collections.disjoint(needed, Walk.assigned(one))
          || (!accesses.isClaim(body.get(i))
              && !Collections.disjoint(needed, Walk.declared(one)))) {
        work.add(0, body.get(i));
        needed.addAll(Walk.assigned(one));
        Walk.expressions(one, Expr.Get.class).forEach(get -> needed.add(get.variable()));
      }
    }
    return work;
  }

  private Predicate<Expr> is(Polynomial element) {
    return e -> e instanceof Expr.Load && element.equals(accesses.values.get(e));
  }

  /** A match that is evaluated whenever the values are. */
  private static @Nullable Expr surely(List<Expr> values, Predicate<Expr> test) {
    return values.stream()
        .map(
            e ->
                test.test(e)
                    ? e
                    : surely(e.isLazy() ? e.operands().subList(0, 1) : e.operands(), test))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private static List<Stmt> replace(List<Stmt> body, Predicate<Expr> test, Variable by) {
    return Walk.mapExpressions(body, value -> replace(value, test, by));
  }

  /** From the top down, since the test goes by node. */
  private static Expr replace(Expr value, Predicate<Expr> test, Variable by) {
    return test.test(value) ? by.get() : value.map(operand -> replace(operand, test, by));
  }
}
