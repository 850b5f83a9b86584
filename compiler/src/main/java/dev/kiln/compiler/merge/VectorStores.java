package dev.kiln.compiler.merge;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins the lanes' copies of one store, where four are neighbours. Their order does not matter. */
final class VectorStores {
  private VectorStores() {}

  /** The function gives the value of an index, if that is known. */
  static List<Stmt> join(List<Stmt> copies, Atoms atoms, Function<Expr, @Nullable Sum> values) {
    Map<Sum, Stmt[]> vectors = new LinkedHashMap<>();
    List<Stmt> out = new ArrayList<>();
    for (Stmt copy : copies) {
      Sum index = isSimple(copy) ? values.apply(store(copy).index()) : null;
      Stmt[] parts =
          index == null
              ? null
              : vectors.computeIfAbsent(Atoms.vectorOf(index), unused -> new Stmt[Atoms.WIDTH]);
      if (index != null && parts != null && parts[index.constant() & (Atoms.WIDTH - 1)] == null) {
        parts[index.constant() & (Atoms.WIDTH - 1)] = copy;
      } else {
        out.add(copy);
      }
    }
    vectors.forEach(
        (index, found) -> {
          List<Stmt> parts = Stream.of(found).filter(Objects::nonNull).toList();
          boolean joins =
              parts.size() == Atoms.WIDTH
                  && atoms.align(store(parts.get(0)).memory(), index, false);
          out.addAll(joins ? List.of(vector(parts)) : parts);
        });
    return out;
  }

  /** Whether it stores a variable in an element of a buffer, perhaps if another is true. */
  private static boolean isSimple(Stmt copy) {
    if (copy instanceof Stmt.If branch) {
      return branch.test().isAtom()
          && branch.otherwise().isEmpty()
          && branch.then().size() == 1
          && branch.then().get(0) instanceof Stmt.Store store
          && isSimple(store);
    }
    return copy instanceof Stmt.Store store
        && store.memory().isBuffer()
        && store.index().isAtom()
        && store.value().isAtom()
        && store.value().type() instanceof Primitive
        && store.value().type().equals(store.memory().element());
  }

  private static Stmt.Store store(Stmt simple) {
    return (Stmt.Store) (simple instanceof Stmt.If branch ? branch.then().get(0) : simple);
  }

  private static Stmt vector(List<Stmt> parts) {
    Stmt.Store first = store(parts.get(0));
    Expr value =
        new Expr.Construct(
            RecordType.vector((Primitive) first.value().type(), Atoms.WIDTH),
            parts.stream().map(part -> store(part).value()).toList());
    Expr all =
        parts.stream()
            .map(part -> part instanceof Stmt.If branch ? branch.test() : Build.TRUE)
            .reduce(Build.TRUE, (a, b) -> Build.binary(Operator.AND_THEN, a, b));
    return new Stmt.If(
        all, List.of(new Stmt.Store(first.memory(), value, first.index(), true)), parts);
  }
}
