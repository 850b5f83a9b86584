package dev.kiln.processor.plan;

import dev.kiln.processor.ir.Expr;
import dev.kiln.processor.ir.Site;
import dev.kiln.processor.ir.Stmt;
import dev.kiln.processor.ir.Variable;
import dev.kiln.processor.ir.Walk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Explains the checks that a kernel's proved variant still makes. */
final class RemainingChecks {
  private RemainingChecks() {}

  /** Takes the body before and after its loops got their second versions. */
  static List<Plan.Remaining> find(List<Stmt> proved, List<Stmt> versioned) {
    List<Expr.Checked> checks = checks(proved);
    if (checks.isEmpty()) {
      return List.of();
    }
    Set<Site> unhoisted =
        checks(
                Walk.rewrite(
                    versioned,
                    s ->
                        s instanceof Stmt.If branch && isVersions(branch)
                            ? branch.then()
                            : List.of(s)))
            .stream()
            .map(Expr.Checked::site)
            .collect(Collectors.toSet());
    Set<Variable> fromData = fromData(proved);
    return checks.stream()
        .map(
            check ->
                new Plan.Remaining(
                    check.site().at(),
                    reason(check, fromData)
                        + (unhoisted.contains(check.site())
                            ? ""
                            : "; it is made once, before the loop")))
        .distinct()
        .toList();
  }

  private static boolean isVersions(Stmt.If branch) {
    return branch.then().size() == 1
        && branch.otherwise().size() == 1
        && branch.then().get(0) instanceof Stmt.Loop fast
        && branch.otherwise().get(0) instanceof Stmt.Loop checked
        && fast.label().equals(checked.label());
  }

  private static List<Expr.Checked> checks(List<Stmt> body) {
    return Walk.expressions(body).stream()
        .filter(e -> e instanceof Expr.Checked)
        .map(Expr.Checked.class::cast)
        .toList();
  }

  private static String reason(Expr.Checked check, Set<Variable> fromData) {
    String cause =
        readsData(check.value(), fromData)
            ? "comes from an array"
            : "has no bounds that are known at launch";
    return switch (check.kind()) {
      case INDEX -> "the index " + cause;
      case DIVISOR -> "the divisor " + cause;
      case HOLDS -> "it can throw " + check.site().exception().replace("java.lang.", "");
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
