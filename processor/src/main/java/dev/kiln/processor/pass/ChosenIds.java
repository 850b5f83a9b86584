package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Reads ids and sizes at the start of a kernel that chooses between their dimensions. PoCL 3.1 can
 * leave an undefined symbol where such calls are in the two sides of a branch, and then aborts.
 */
public final class ChosenIds {
  private ChosenIds() {}

  public static List<Stmt> readFirst(List<Stmt> body) {
    Set<Expr.Id.Kind> chosen = EnumSet.noneOf(Expr.Id.Kind.class);
    for (Stmt.If branch : Walk.statements(body, Stmt.If.class)) {
      if (!branch.otherwise().isEmpty()) {
        chosen.addAll(differing(branch.then(), branch.otherwise()));
      }
    }
    for (Expr.Select select : Walk.expressions(body, Expr.Select.class)) {
      chosen.addAll(
          differing(
              List.of(new Stmt.Evaluate(select.then())),
              List.of(new Stmt.Evaluate(select.otherwise()))));
    }
    if (chosen.isEmpty()) {
      return body;
    }
    Map<Expr.Id, Variable> variables = new LinkedHashMap<>();
    List<Stmt> rest =
        Walk.rewriteExpressions(
            body,
            e ->
                e instanceof Expr.Id id && chosen.contains(id.kind())
                    ? variables.computeIfAbsent(id, ChosenIds::variable).get()
                    : e);
    List<Stmt> reads = new ArrayList<>();
    variables.forEach((id, variable) -> reads.add(new Stmt.Declare(variable, id)));
    return Walk.concat(reads, rest);
  }

  /** The kinds of which one side reads one dimension, and the other side another. */
  private static List<Expr.Id.Kind> differing(List<Stmt> then, List<Stmt> otherwise) {
    List<Expr.Id> ones = ids(then);
    List<Expr.Id> others = ones.isEmpty() ? List.of() : ids(otherwise);
    return ones.stream()
        .filter(one -> others.stream().anyMatch(id -> id.kind() == one.kind() && !id.equals(one)))
        .map(Expr.Id::kind)
        .toList();
  }

  private static List<Expr.Id> ids(List<Stmt> body) {
    return Walk.expressions(body, Expr.Id.class).stream().distinct().toList();
  }

  private static Variable variable(Expr.Id id) {
    String name = id.kind().name().toLowerCase(Locale.ROOT) + "_" + id.dimension();
    return new Variable(name, id.type(), false);
  }
}
