package dev.kiln.compiler.adapt;

import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Updates;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Verifier;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.plan.Entry;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.sync.Convergence;
import dev.kiln.compiler.sync.Rounds;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the passes that a device needs over each entry of a plan. */
public final class Adapter {
  private final Set<Feature> lacks;
  private final SoftDoubles doubles;
  private final ExactFloats floats;
  private final Map<String, Obstacle> obstacles = new HashMap<>();

  public Adapter(Set<Feature> lacks, Routines routines) {
    this.lacks = lacks;
    doubles = new SoftDoubles(routines);
    floats = new ExactFloats(routines, lacks);
  }

  public Plan adapt(Plan plan) {
    Kernel kernel = plan.kernel();
    return plan.with(
        plan.variants().stream()
            .map(
                v ->
                    new Plan.Variant(
                        adapt(kernel, v.entry()), v.distinct(), v.conditions(), v.merge()))
            .toList(),
        plan.finish() == null ? null : adapt(kernel, plan.finish()));
  }

  /** Those that it has met, by the label of their entry. */
  public Map<String, Obstacle> obstacles() {
    return obstacles;
  }

  private Entry adapt(Kernel kernel, Entry given) {
    Entry entry = lacks.contains(Feature.DIVERGENCE) ? given.with(converged(given.body())) : given;
    if (lacks.contains(Feature.ATOMICS64)) {
      var atomics = new WideAtomics(kernel, entry);
      atomics.obstacle().ifPresent(found -> obstacles.put(given.label(), found));
      entry = atomics.apply();
    }
    List<Stmt> body =
        Verifier.after("adapting atomics", Walk.rewrite(entry.body(), this::bySwapping));
    List<Entry.Argument> arguments = entry.arguments();
    if (lacks.contains(Feature.DOUBLES)) {
      body = Verifier.after("adapting doubles", doubles.apply(body));
      arguments = arguments.stream().map(doubles::retype).toList();
    }
    if (lacks.contains(Feature.SUBNORMALS) || lacks.contains(Feature.DIVISION)) {
      body = Verifier.after("adapting floats", floats.apply(body));
    }
    return new Entry(entry.label(), arguments, body, entry.exclusive());
  }

  /** Its items branch apart next to every barrier, which a CPU gets right only in rounds. */
  private static List<Stmt> converged(List<Stmt> body) {
    return Tidy.tidy(
        Verifier.after("convergence", Rounds.apply(Tidy.tidy(Convergence.apply(body)))));
  }

  /** Brings the arithmetic of an atomic out, where the other passes can see it. */
  private List<Stmt> bySwapping(Stmt statement) {
    if (!(statement instanceof Stmt.Atomic atomic)
        || !isAdapted(atomic.type())
        || atomic.operation() == AtomicOperation.EXCHANGE
        || atomic.operation() == AtomicOperation.COMPARE_AND_EXCHANGE) {
      return List.of(statement);
    }
    var out = new Emitter();
    return out.statements(
        () -> {
          Expr value = out.name("value", atomic.operands().get(0));
          Expr index = out.name("at", atomic.index());
          var old = new Variable("old", value.type(), false);
          Expr next = Updates.of(atomic.operation(), old.get(), value);
          out.emitAll(
              Updates.bySwapping(
                  atomic.with(atomic.result(), atomic.operation(), List.of(value), index),
                  old,
                  next));
        });
  }

  private boolean isAdapted(Type element) {
    return (element == Primitive.FLOAT && lacks.contains(Feature.SUBNORMALS))
        || (element == Primitive.DOUBLE && lacks.contains(Feature.DOUBLES));
  }
}
