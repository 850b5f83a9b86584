package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.processor.tree.Node;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * An object whose constructor takes nothing and reads the clock, as a random generator's does. It
 * is never made, and only a use of it is refused. Each distribution of Commons Math has one, for
 * the sake of a single method.
 */
record Unseeded(String className) implements Value.Compound {
  private static final Pattern SEED =
      Pattern.compile("System\\.(currentTimeMillis|nanoTime|identityHashCode)\\(.*");

  /** Lowers a {@code new} without arguments, given what makes its object. */
  static Value create(Lowering lowering, Node.New node, Supplier<Value> make) {
    KernelScope scope = lowering.scope;
    String type = node.constructor().owner();
    Map<String, String> uses = scope.attempts.unseeded.get(type);
    if (uses != null) {
      scope.uses.putAll(uses);
      return new Unseeded(type);
    }
    int before = scope.findings.size();
    Emitter.Captured<Value> made = lowering.out.capture(make);
    List<Finding> findings = scope.findings.subList(before, scope.findings.size());
    if (!findings.isEmpty()
        && findings.stream().allMatch(Unseeded::isSeed)
        && !lowering.dead
        && changesOnlyItself(made.statements())) {
      scope.attempts.unseeded.put(type, new TreeMap<>(scope.uses));
      scope.relearn = true;
      findings.clear(); // The object that holds this one is made.
    }
    lowering.out.emitAll(made.statements());
    return made.value();
  }

  private static boolean isSeed(Finding finding) {
    return finding.problem() == Problem.LIBRARY_CALL
        && SEED.matcher(finding.details().get(0)).matches();
  }

  /** It has no {@code throw} of its own, and writes nothing that others see. */
  private static boolean changesOnlyItself(List<Stmt> constructor) {
    return Walk.statements(constructor, Stmt.Fault.class).stream()
            .map(Stmt.Fault::site)
            .allMatch(
                site -> site.recipe() == null || site.trail().get(0).owner().startsWith("java."))
        && Walk.written(constructor).stream()
            .allMatch(memory -> memory.space() == Memory.Space.PRIVATE);
  }

  Value refuse(Lowering lowering, Position at) {
    return lowering.refuse(
        at,
        Problem.CONSTRUCT,
        "a " + className + " whose constructor reads the clock",
        "If it is a generator, make it with a seed, such as the index.");
  }

  @Override
  public Object shape() {
    return this;
  }

  @Override
  public List<Value> parts() {
    return List.of();
  }

  @Override
  public Unseeded with(List<Value> parts) {
    return this;
  }
}
