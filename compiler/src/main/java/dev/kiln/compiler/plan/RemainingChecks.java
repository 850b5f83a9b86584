package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Explains the checks that a kernel's proved variant still makes. */
final class RemainingChecks {
  private RemainingChecks() {}

  static List<Plan.Remaining> find(List<Stmt> proved, Set<Site> hoisted) {
    Set<Variable> fromData = fromData(proved);
    Stream<Plan.Remaining> thrown =
        Walk.statements(proved, Stmt.Fault.class).stream()
            .map(Stmt.Fault::site)
            .map(site -> new Plan.Remaining(site.inUserCode(), canThrow(site)));
    Stream<Plan.Remaining> checks =
        Walk.checks(proved).stream()
            .map(
                check ->
                    new Plan.Remaining(
                        check.site().inUserCode(),
                        reason(check, fromData)
                            + (hoisted.contains(check.site())
                                ? "; it is made once, before the loop"
                                : "")));
    return Stream.concat(checks, thrown).distinct().toList();
  }

  private static String canThrow(Site site) {
    return "it can throw " + site.exception().replace("java.lang.", "");
  }

  private static String reason(Expr.Checked check, Set<Variable> fromData) {
    String cause =
        readsData(check.value(), fromData)
            ? "comes from an array"
            : "has no bounds that are known at launch";
    return switch (check.kind()) {
      case INDEX -> "the index " + cause;
      case DIVISOR -> "the divisor " + cause;
      case HOLDS -> canThrow(check.site());
    };
  }

  private static boolean readsData(Expr value, Set<Variable> fromData) {
    return value.any(
        e ->
            e instanceof Expr.Load
                || (e instanceof Expr.Get get && fromData.contains(get.variable())));
  }

  private static Set<Variable> fromData(List<Stmt> body) {
    Set<Variable> found = new HashSet<>();
    for (Stmt statement : Walk.statements(body)) {
      if (statement instanceof Stmt.Declare declare
          && declare.value() != null
          && readsData(declare.value(), found)) {
        found.add(declare.variable());
      } else if (statement instanceof Stmt.Atomic
          || (statement instanceof Stmt.Assign assign && readsData(assign.value(), found))) {
        found.addAll(Walk.assigned(List.of(statement)));
      }
    }
    return found;
  }
}
