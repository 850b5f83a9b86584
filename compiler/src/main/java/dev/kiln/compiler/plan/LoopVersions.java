package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Verifier;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.prove.Prover;
import dev.kiln.compiler.sync.SyncPoints;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Gives an inner loop that still has checks a second version without them, which a test before the
 * loop selects. If the test fails, the checked version runs and finds out whether anything faults.
 */
final class LoopVersions {
  /** Each one doubles its loop, and a driver's time grows with the code. */
  private static final int MOST_LOOPS = 24;

  /** The body with its versions. */
  final List<Stmt> body;

  /** The checks that are made before their loop. */
  final Set<Site> hoisted = new HashSet<>();

  private final SyncPoints points;
  private final Predicate<Memory> exclusive;

  /** Whether the items tell each other things through atomics on local memory. */
  private final boolean localShows;

  private int versioned;

  LoopVersions(List<Stmt> body, Predicate<Memory> exclusive) {
    points = new SyncPoints(body);
    localShows =
        Walk.statements(body, Stmt.Atomic.class).stream()
            .anyMatch(atomic -> atomic.result() != null && !atomic.memory().isBuffer());
    this.exclusive = exclusive;
    this.body = Verifier.after("loop versions", list(body));
  }

  private static Set<Site> sites(List<Stmt> body) {
    return Walk.checks(body).stream().map(Expr.Checked::site).collect(Collectors.toSet());
  }

  private List<Stmt> list(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      if (statement instanceof Stmt.Loop loop
          && !points.contains(loop)
          && versioned < MOST_LOOPS
          && Walk.hasChecks(List.of(loop))
          && loop.bodies().stream().noneMatch(part -> Walk.has(part, Stmt.Loop.class))) {
        result.addAll(version(loop));
      } else {
        result.add(statement.map(e -> e, this::list));
      }
    }
    return result;
  }

  private List<Stmt> version(Stmt.Loop original) {
    var out = new Emitter();
    return out.statements(
        () -> {
          Stmt.Loop loop = withFixedLimit(original, out);
          Prover.Proof proof = Prover.beforeLoop(loop);
          Set<Site> left = sites(proof.body());
          sites(List.of(loop)).stream().filter(site -> !left.contains(site)).forEach(hoisted::add);
          Expr test = new TermCode(out).all(proof.conditions());
          List<Stmt> fast = proof.body();
          Optional<DeferredChecks> deferred = DeferredChecks.of((Stmt.Loop) fast.get(0));
          if (deferred.isPresent()) {
            test = deferred.get().condition(test);
            fast = deferred.get().statements(localShows);
          }
          versioned++;
          out.emitAll(
              test.equals(Build.TRUE) ? fast : List.of(new Stmt.If(test, fast, List.of(loop))));
        });
  }

  /**
   * Reads the limit in {@code k < limit} once, if the loop cannot change it. The test runs at least
   * once, so no fault moves.
   */
  private Stmt.Loop withFixedLimit(Stmt.Loop loop, Emitter out) {
    if (!loop.head().isEmpty()
        || !(loop.test() instanceof Expr.Binary test)
        || !test.operator().isComparison()
        || test.left().canFault()
        || !test.right().any(e -> e instanceof Expr.Load)) {
      return loop;
    }

    Set<Variable> assigned = Walk.assigned(List.of(loop));
    Set<Memory> written = Walk.written(List.of(loop));
    boolean mayAlias =
        written.stream().anyMatch(memory -> memory.isBuffer() && !exclusive.test(memory));
    if (test.right()
        .any(
            e ->
                (e instanceof Expr.Get get && assigned.contains(get.variable()))
                    || (e instanceof Expr.Load load
                        && (written.contains(load.memory())
                            || (mayAlias && load.memory().isBuffer()))))) {
      return loop;
    }
    Expr fixed = Build.binary(test.operator(), test.left(), out.name("limit", test.right()));
    return new Stmt.Loop(loop.label(), loop.head(), fixed, loop.body(), loop.step(), loop.unroll());
  }
}
