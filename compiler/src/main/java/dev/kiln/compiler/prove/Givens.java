package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.type.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an analysis starts from. That differs between the host and a work-item before a loop. */
final class Givens {
  private final Bounds bounds;
  private final @Nullable Kernel launched;
  private final Predicate<Memory> neverChanges;
  private final Map<Expr.Id, Known> ids = new HashMap<>();

  /** Without a kernel, it is for a work-item, which knows its own ids. */
  Givens(Bounds bounds, @Nullable Kernel launched, Predicate<Memory> neverChanges) {
    this.bounds = bounds;
    this.launched = launched;
    this.neverChanges = neverChanges;
  }

  boolean isLaunch() {
    return launched != null;
  }

  boolean neverChanges(Memory memory) {
    return neverChanges.test(memory);
  }

  Bound shortest(Expr.Row row) {
    return launched == null
        ? bounds.fixed(0)
        : new Bound(
            bounds.terms.leaf(
                new Expr.Host(
                    Expr.Host.Kind.SHORTEST,
                    row.memory().input(),
                    List.of(row.depth()),
                    Primitive.INT,
                    "shortest")),
            Need.NONE);
  }

  Known id(Expr.Id id) {
    return launched == null
        ? bounds.exact(bounds.terms.leaf(id))
        : ids.computeIfAbsent(id, unused -> ofLaunch(id, Objects.requireNonNull(launched).group()));
  }

  private Known ofLaunch(Expr.Id id, List<Integer> required) {
    Terms terms = bounds.terms;
    int d = id.dimension();
    Term size = range(Expr.Host.Kind.SIZE, d);
    Term group =
        required.isEmpty()
            ? range(Expr.Host.Kind.GROUP, d)
            : terms.of(d < required.size() ? required.get(d) : 1);
    return switch (id.kind()) {
      case GLOBAL_ID -> from(range(Expr.Host.Kind.ORIGIN, d), range(Expr.Host.Kind.END, d));
      case LOCAL_ID -> from(terms.of(0), group);
      case GROUP_ID -> from(terms.of(0), terms.div(size, group));
      case GLOBAL_SIZE -> bounds.exact(size);
      case LOCAL_SIZE -> bounds.exact(group);
      case NUM_GROUPS -> bounds.exact(terms.div(size, group));
    };
  }

  private Term range(Expr.Host.Kind kind, int dimension) {
    return bounds.terms.leaf(Expr.Host.range(kind, dimension));
  }

  private Known from(Term first, Term end) {
    return bounds.between(
        new Bound(first, Need.NONE),
        new Bound(bounds.terms.add(end, bounds.terms.of(-1)), Need.NONE));
  }
}
