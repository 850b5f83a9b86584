package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Copier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a read, a change and a write of one element in a block that can run as one step, where
 * the {@link UpdateFinder} cannot: the value is also used, as in {@code slot = counts[b[i]]++}, or
 * the change takes statements or tests. Such a block is a claim, and stands where the element is
 * first read. {@link Turns} tells whether the order of the claims matters.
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
      for (Stmt.Store store : Walk.statements(block.subList(end, end + 1), Stmt.Store.class)) {
        Accesses.Change change = accesses.changes.get(store);
        for (int start = Math.max(0, end - REACH); change != null && start <= end; start++) {
          Expr load = surely(block.get(start).expressions(), is(change.before()));
          if (load != null && !(block.get(start) instanceof Stmt.Loop)) {
            List<Stmt> claimed = claim(block.subList(start, block.size()), load, store, change);
            if (claimed != null) {
              return Walk.concat(block.subList(0, start), claimed);
            }
            break;
          }
        }
      }
    }
    return block.stream()
        .map(s -> made != null || accesses.isClaim(s) ? s : s.map(e -> e, this::search))
        .toList();
  }

  /** The same effect as some statements, of which the first has the load; null if it cannot be. */
  private @Nullable List<Stmt> claim(
      List<Stmt> all, Expr load, Stmt.Store store, Accesses.Change change) {
    var old = new Variable("old", load.type(), false);
    var before = new Variable("before", load.type(), true);
    var after = new Variable("after", load.type(), true);
    var assign = new Stmt.Assign(after, store.value());
    List<Stmt> rest = replace(all, store, assign);
    Predicate<Expr> readBack =
        Walk.written(rest).contains(store.memory()) ? e -> false : is(change.after());
    long reads = Walk.expressions(all).stream().filter(is(change.before()).or(readBack)).count();
    List<Stmt> path = pathTo(assign, rest);
    if (path == null || (change.update() != null && reads <= change.update().loads().size())) {
      return null;
    }
    Expr other = otherInTest(all, store, change); // It is read once, before the claim.
    var seen = new Variable("seen", load.type(), false);
    Function<Expr, @Nullable Variable> ofOther =
        e ->
            other != null && is(Objects.requireNonNull(accesses.values.get(other))).test(e)
                ? seen
                : null;
    List<Stmt> passed =
        Walk.mapExpressions(
            path,
            value -> replace(value, e -> is(change.before()).test(e) ? old : ofOther.apply(e)));
    List<Stmt> work = neededForLast(passed, new HashSet<>());

    work.add(0, new Stmt.Declare(after, old.get()));
    if (!mayGoFirst(work, store, passed)
        || (change.isFlag() && !accesses.showsWhoWasFirst(change))) {
      return null;
    }
    Expr next = after.get();
    if (work.get(work.size() - 1) instanceof Stmt.Assign) {
      next = work.remove(work.size() - 1).expressions().get(0);
      work.remove(0);
    }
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
                new Stmt.Store(store.memory(), next, index.get(), 1, store.origin()),
                new Stmt.Assign(before, old.get())));
    return Walk.concat(
        other == null ? List.of() : List.of(new Stmt.Declare(seen, other)),
        List.of(
            new Stmt.Declare(index, load.operands().get(0)),
            new Stmt.Declare(before, Build.zero(load.type())),
            // The work also stays where it was, and a variable is declared only once.
            new Stmt.Block(made, Copier.copy(steps, Map.of())),
            new Stmt.Declare(after, before.get())),
        Walk.mapExpressions(
            rest,
            value ->
                replace(
                    value,
                    e ->
                        is(change.before()).test(e)
                            ? before
                            : readBack.test(e) ? after : ofOther.apply(e))));
  }

  /**
   * A load of another element in the test that guards a store, as in {@code if (d[u] + w < d[v])
   * d[v] = d[u] + w}. It is null if the test guards a second store, as for a swap.
   */
  private @Nullable Expr otherInTest(List<Stmt> all, Stmt.Store store, Accesses.Change change) {
    if (!(all.get(0) instanceof Stmt.If branch)) {
      return null;
    }
    List<Stmt> guarded = Walk.fallsThrough(branch.then()) ? branch.then() : all;
    Predicate<Expr> isOther =
        e ->
            e instanceof Expr.Load load
                && load.memory().equals(store.memory())
                && load.type().equals(store.value().type())
                && !load.index().any(is(change.before()))
                && !is(change.before()).test(e);
    return Walk.statements(guarded, Stmt.Store.class).stream()
                .filter(other -> other.memory().equals(store.memory()))
                .count()
            == 1
        ? surely(branch.expressions(), isOther)
        : null;
  }

  /** What runs up to a statement, with each test that decides on it as a last branch. */
  private static @Nullable List<Stmt> pathTo(Stmt target, List<Stmt> body) {
    for (int i = 0; i < body.size(); i++) {
      Stmt statement = body.get(i);
      if (statement.equals(target)) {
        return body.subList(0, i + 1);
      } else if (statement instanceof Stmt.If branch) {
        boolean inThen = Walk.statements(branch.then()).contains(target);
        boolean exits = !inThen && !Walk.fallsThrough(branch.then());
        List<Stmt> other =
            Walk.concat(branch.otherwise(), body.subList(i + 1, exits ? body.size() : i + 1));
        List<Stmt> inner = pathTo(target, inThen ? branch.then() : other);
        Expr test = inThen ? branch.test() : new Expr.Invert(branch.test());
        if (inner != null) {
          return Walk.concat(body.subList(0, i), List.of(new Stmt.If(test, inner, List.of())));
        } else if (exits) {
          return null;
        }
      }
    }
    return null;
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

  /** The end of a path, and the statements from which it gets its values. */
  private List<Stmt> neededForLast(List<Stmt> path, Set<Variable> needed) {
    List<Stmt> work = new ArrayList<>();
    for (int i = path.size() - 1; i >= 0; i--) {
      Stmt statement = path.get(i);
      if (work.isEmpty() && statement instanceof Stmt.If last) {
        statement = new Stmt.If(last.test(), neededForLast(last.then(), needed), List.of());
      }
      List<Stmt> one = List.of(statement);
      if (work.isEmpty()
          || !Collections.disjoint(needed, Walk.assigned(one))
          || (!accesses.isClaim(statement) && !Collections.disjoint(needed, Walk.declared(one)))) {
        work.add(0, statement);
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

  @SuppressWarnings("ReferenceEquality") // An equal store elsewhere stays.
  private static List<Stmt> replace(List<Stmt> body, Stmt store, Stmt by) {
    return body.stream()
        .map(s -> s == store ? by : s.map(e -> e, nested -> replace(nested, store, by)))
        .toList();
  }

  /** From the top down, since loads are known by node. */
  private static Expr replace(Expr value, Function<Expr, @Nullable Variable> holder) {
    Variable by = holder.apply(value);
    return by != null ? by.get() : value.map(operand -> replace(operand, holder));
  }
}
