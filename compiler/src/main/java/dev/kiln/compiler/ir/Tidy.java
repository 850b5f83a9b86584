package dev.kiln.compiler.ir;

import java.util.ArrayList;
import java.util.List;

/** Removes what lowering leaves over: needless jumps, unused variables and dead statements. */
public final class Tidy {
  private static final int MOST_NESTING = 24;

  private Tidy() {}

  public static List<Stmt> tidy(List<Stmt> body) {
    return Unused.remove(simplify(body));
  }

  private static List<Stmt> simplify(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt original : body) {
      Stmt statement = original.map(e -> e, Tidy::simplify);
      if (statement instanceof Stmt.If branch) {
        result.addAll(branch(branch));
      } else if (statement instanceof Stmt.Block block) {
        result.addAll(block(block));
      } else {
        result.add(statement);
      }
      if (!Walk.fallsThrough(result)) {
        break;
      }
    }
    return joinDeclarations(result);
  }

  private static List<Stmt> branch(Stmt.If branch) {
    if (branch.test() instanceof Expr.Literal) {
      return branch.test().equals(Build.TRUE) ? branch.then() : branch.otherwise();
    } else if (!branch.then().isEmpty()) {
      return List.of(selection(branch));
    }
    return List.of(
        branch.otherwise().isEmpty()
            ? new Stmt.Evaluate(branch.test())
            : new Stmt.If(Build.invert(branch.test()), branch.otherwise(), List.of()));
  }

  /** Two assignments to one result are one assignment of a choice. */
  private static Stmt selection(Stmt.If branch) {
    if (branch.then().size() == 1
        && branch.otherwise().size() == 1
        && branch.then().get(0) instanceof Stmt.Assign a
        && branch.otherwise().get(0) instanceof Stmt.Assign b
        && a.variable().equals(b.variable())
        && !a.variable().mutable()) {
      return new Stmt.Assign(a.variable(), Build.select(branch.test(), a.value(), b.value()));
    }
    return branch;
  }

  private static List<Stmt> block(Stmt.Block block) {
    Stmt leave = new Stmt.Break(block.label());
    if (block.body().stream().noneMatch(statement -> contains(statement, leave))) {
      return block.body();
    }
    List<Stmt> shorter = dropFinalJumps(block.body(), leave, 0);
    return shorter.stream().anyMatch(statement -> contains(statement, leave))
        ? List.of(new Stmt.Block(block.label(), shorter))
        : simplify(shorter);
  }

  private static boolean contains(Stmt statement, Stmt jump) {
    return Walk.statements(List.of(statement)).contains(jump);
  }

  /** Drops the jumps to the end of a list, by making what follows one an else branch. */
  private static List<Stmt> dropFinalJumps(List<Stmt> body, Stmt leave, int depth) {
    List<Stmt> result = new ArrayList<>();
    for (int i = 0; i < body.size(); i++) {
      Stmt statement = body.get(i);
      List<Stmt> rest = body.subList(i + 1, body.size());
      if (statement.equals(leave)) {
        return result;
      } else if (statement instanceof Stmt.If branch
          && depth < MOST_NESTING
          && contains(branch, leave)
          && (rest.isEmpty()
              || !Walk.fallsThrough(branch.then())
              || !Walk.fallsThrough(branch.otherwise()))) {
        result.add(
            new Stmt.If(
                branch.test(),
                dropFinalJumps(followedBy(branch.then(), rest), leave, depth + 1),
                dropFinalJumps(followedBy(branch.otherwise(), rest), leave, depth + 1)));
        return result;
      } else if (statement instanceof Stmt.Loop loop && rest.isEmpty()) {
        Stmt leaveLoop = new Stmt.Break(loop.label());
        result.addAll(Walk.rewrite(List.of(loop), s -> List.of(s.equals(leave) ? leaveLoop : s)));
        return result;
      }
      result.add(statement);
    }
    return result;
  }

  private static List<Stmt> followedBy(List<Stmt> first, List<Stmt> rest) {
    return Walk.fallsThrough(first) ? Walk.concat(first, rest) : first;
  }

  /** Moves a declaration without a value down to the assignment that first mentions it. */
  private static List<Stmt> joinDeclarations(List<Stmt> body) {
    for (int i = body.size() - 2; i >= 0; i--) {
      if (body.get(i) instanceof Stmt.Declare declare && declare.value() == null) {
        Variable variable = declare.variable();
        int next = i + 1;
        while (!variable.mutable()
            && next < body.size()
            && !Walk.assigned(List.of(body.get(next))).contains(variable)) {
          next++;
        }
        if (next < body.size()
            && body.get(next) instanceof Stmt.Assign assign
            && assign.variable().equals(variable)) {
          body.set(next, new Stmt.Declare(variable, assign.value()));
          body.remove(i);
        }
      }
    }
    return body;
  }
}
