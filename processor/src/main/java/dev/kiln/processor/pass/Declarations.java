package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Declares the variables of slots, which lowering makes whenever it finds that it needs them. Each
 * goes before its first use, in the innermost statement that holds them all.
 */
public final class Declarations {
  private final Map<Variable, Use> uses = new HashMap<>();

  /** For each statement, in the order of a walk, the number of the one after its parts. */
  private final List<Integer> ends = new ArrayList<>();

  private final Map<Variable, Variable> renamed = new HashMap<>();
  private final Set<Variable> defined = new HashSet<>();
  private final Set<Variable> choices = new HashSet<>();
  private int next;

  private static final class Use {
    final Variable variable;
    final Set<Label> loops;
    final boolean zeroed;
    int first = -1;
    int last;
    int assignments;

    Use(Variable variable, Set<Label> loops, boolean zeroed) {
      this.variable = variable;
      this.loops = loops;
      this.zeroed = zeroed;
    }
  }

  /** It keeps its value from one iteration to the next of any loop but these. */
  public void add(Variable variable, Set<Label> loops, boolean zeroed) {
    uses.put(variable, new Use(variable, loops, zeroed));
  }

  /** Says that a variable holds one of a few constants, which tell what its slot holds. */
  public Variable choosing(Variable variable) {
    choices.add(variable);
    return variable;
  }

  public boolean isChoice(Variable variable) {
    return choices.contains(variable);
  }

  /** Whether it is the variable of a slot. */
  public boolean has(Variable variable) {
    return uses.containsKey(variable) || defined.contains(variable);
  }

  public List<Stmt> insert(List<Stmt> body) {
    if (uses.isEmpty()) {
      return body;
    }
    Deque<Use> waiting = new ArrayDeque<>();
    number(body, waiting);
    return insert(body, waiting);
  }

  private void number(List<Stmt> body, Deque<Use> found) {
    for (Stmt statement : body) {
      int number = ends.size();
      ends.add(0);
      for (Expr whole : statement.expressions()) {
        whole.any(e -> e instanceof Expr.Get get && note(get.variable(), number, false, found));
      }
      if (statement instanceof Stmt.Assign assign) {
        note(assign.variable(), number, true, found);
      }
      statement.bodies().forEach(nested -> number(nested, found));
      ends.set(number, ends.size());
    }
  }

  private boolean note(Variable variable, int number, boolean assigned, Deque<Use> found) {
    Use use = uses.get(variable);
    if (use != null) {
      if (use.first < 0) {
        use.first = number;
        found.add(use);
      }
      use.last = number;
      use.assignments += assigned ? 1 : 0;
    }
    return false;
  }

  private List<Stmt> insert(List<Stmt> body, Deque<Use> waiting) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      int number = next++;
      Deque<Use> inner = new ArrayDeque<>();
      List<Stmt> head = new ArrayList<>();
      Use first = null;
      while (!waiting.isEmpty() && waiting.peek().first < ends.get(number)) {
        Use use = waiting.remove();
        boolean fresh =
            use.last < ends.get(number)
                && (!(statement instanceof Stmt.Loop loop) || use.loops.contains(loop.label()));
        if (statement instanceof Stmt.Assign assign
            && assign.variable().equals(use.variable)
            && !assign.value().any(use.variable.get()::equals)) {
          first = use;
        } else if (fresh && isInOneBody(use, statement, number)) {
          inner.add(use);
        } else if (fresh && statement instanceof Stmt.Loop) {
          head.add(declare(use));
        } else {
          // A loop's counter stays next to it, where later passes look for it.
          boolean counter =
              statement instanceof Stmt.Loop
                  && !result.isEmpty()
                  && result.get(result.size() - 1) instanceof Stmt.Declare;
          result.add(result.size() - (counter ? 1 : 0), declare(use));
        }
      }
      Stmt done = statement.map(this::rename, nested -> insert(nested, inner));
      if (done instanceof Stmt.Loop loop && !head.isEmpty()) {
        done =
            new Stmt.Loop(
                loop.label(),
                Walk.concat(head, loop.head()),
                loop.test(),
                loop.body(),
                loop.step(),
                loop.unroll());
      }
      result.add(first == null ? done : define(first, (Stmt.Assign) done));
    }
    return result;
  }

  private boolean isInOneBody(Use use, Stmt statement, int number) {
    int start = number + 1;
    for (List<Stmt> body : statement.bodies()) {
      int end = start;
      for (int i = 0; i < body.size(); i++) {
        end = ends.get(end);
      }
      if (use.first >= start && use.last < end) {
        return true;
      }
      start = end;
    }
    return false;
  }

  private static Stmt declare(Use use) {
    return new Stmt.Declare(use.variable, use.zeroed ? Build.zero(use.variable.type()) : null);
  }

  /** The analyses follow a variable better if they know that it never changes. */
  private Stmt define(Use use, Stmt.Assign first) {
    Variable variable = use.variable;
    if (use.assignments == 1) {
      variable = new Variable(variable.name(), variable.type(), false);
      renamed.put(use.variable, variable);
      defined.add(variable);
      if (isChoice(use.variable)) {
        choices.add(variable);
      }
    }
    return new Stmt.Declare(variable, first.value());
  }

  private Expr rename(Expr whole) {
    return renamed.isEmpty()
        ? whole
        : whole.rewrite(
            e ->
                e instanceof Expr.Get get
                    ? renamed.getOrDefault(get.variable(), get.variable()).get()
                    : e);
  }
}
