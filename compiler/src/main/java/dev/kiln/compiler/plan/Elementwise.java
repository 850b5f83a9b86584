package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Definitions;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.merge.Mergeable;
import dev.kiln.compiler.merge.SharedLoads;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Finds the kernels that always touch their arrays at their own index and nowhere else. A GPU
 * reaches the speed of its memory only if each of their work-items takes a vector, so the build
 * merges them without waiting for any timing.
 */
final class Elementwise {
  static final Merge MERGE = new Merge(SharedLoads.WIDTH, 1, 1, 1, 1);
  private static final Expr INDEX = new Expr.Id(Expr.Id.Kind.GLOBAL_ID, 0);

  /** In a longer kernel arithmetic decides, and four copies of it would only cost registers. */
  private static final int MOST_EXPRESSIONS = 200;

  private Elementwise() {}

  /** Whether a kernel is light enough for a work-item to take several elements. */
  static boolean isLight(Kernel kernel) {
    return kernel.indexes() == 1
        && !kernel.grouped()
        && kernel.group().isEmpty()
        && !Walk.has(kernel.body(), Stmt.Loop.class)
        && !Walk.has(kernel.body(), Stmt.Atomic.class)
        && Walk.expressions(kernel.body()).size() <= MOST_EXPRESSIONS;
  }

  /** In a body that can no longer fault. */
  static boolean test(Kernel kernel, List<Stmt> body) {
    if (!isLight(kernel)
        || Walk.hasChecks(body)
        || Walk.has(body, Stmt.Fault.class)
        || !Mergeable.test(body, MERGE)) {
      return false;
    }
    var certain = new CertainAccesses(body);

    Set<Memory> written = Walk.written(body);
    List<Memory> buffers =
        Walk.accessed(body).stream().filter(m -> m.space() == Memory.Space.GLOBAL).toList();
    List<Memory> memories =
        buffers.stream()
            .filter(
                m ->
                    m.element() instanceof Primitive
                        && certain.accesses.contains(
                            new CertainAccesses.Access(m, INDEX, written.contains(m))))
            .filter(m -> isOnlyAtIndex(m, body, certain.names))
            .toList();
    // With four elements to an item, other accesses that follow the index would no longer be
    // neighbours.
    return !memories.isEmpty()
        && buffers.stream()
            .allMatch(m -> memories.contains(m) || !followsIndex(m, body, certain.names));
  }

  private static boolean isOnlyAtIndex(Memory memory, List<Stmt> body, Definitions names) {
    BiPredicate<Expr, Expr> isOwn =
        (value, index) ->
            value.type().equals(memory.element()) && names.source(index).equals(INDEX);
    return loads(memory, body).allMatch(load -> isOwn.test(load, load.index()))
        && Walk.statements(body, Stmt.Store.class).stream()
            .filter(store -> store.memory().equals(memory))
            .allMatch(store -> isOwn.test(store.value(), store.index()));
  }

  private static boolean followsIndex(Memory memory, List<Stmt> body, Definitions names) {
    return Walk.written(body).contains(memory)
        || loads(memory, body)
            .map(Expr.Load::index)
            .anyMatch(
                index ->
                    index.any(part -> names.source(part).any(INDEX::equals))
                        && !index.any(Expr.Load.class::isInstance));
  }

  private static Stream<Expr.Load> loads(Memory memory, List<Stmt> body) {
    return Walk.expressions(body, Expr.Load.class).stream()
        .filter(load -> load.memory().equals(memory));
  }
}
