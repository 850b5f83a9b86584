package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the reads of a record that take only components which every store puts back as they were,
 * as in {@code a[i] = new P(a[i].x(), a[j].x())}. Such a read gets the same bits whenever it comes.
 */
final class KeptParts {
  /** The positions lead from an element to one of its components. */
  private record Part(Polynomial element, List<Integer> path) {}

  private final List<Part> used = new ArrayList<>();

  private KeptParts(Accesses accesses) {
    Stream.concat(
            Walk.expressions(accesses.body).stream()
                .filter(e -> !(e instanceof Expr.Component))
                .flatMap(e -> e.operands().stream()),
            Walk.statements(accesses.body).stream()
                .filter(s -> !(s instanceof Stmt.Declare name && !name.variable().mutable()))
                .flatMap(s -> s.expressions().stream()))
        .map(e -> part(accesses.values.getOrDefault(e, Polynomial.ZERO)))
        .filter(Objects::nonNull)
        .forEach(used::add);
  }

  /** Some of a kernel's accesses, less such reads. */
  static List<Access> without(List<Access> some, Accesses accesses) {
    Map<Memory, List<Access>> writes =
        accesses.all.stream()
            .filter(a -> a.stored() != null && a.memory().element() instanceof RecordType)
            .collect(Collectors.groupingBy(Access::memory));
    if (writes.isEmpty()) {
      return some;
    }
    var kept = new KeptParts(accesses);
    return some.stream()
        .filter(
            a ->
                a.stored() != null
                    || !writes.containsKey(a.memory())
                    || !kept.areAllOf(a, writes.get(a.memory())))
        .toList();
  }

  private boolean areAllOf(Access read, List<Access> writes) {
    List<List<Integer>> paths =
        used.stream()
            .filter(part -> Accesses.isElement(part.element, read.memory(), read.index()))
            .map(Part::path)
            .distinct()
            .toList();
    return !paths.isEmpty()
        && paths.stream().allMatch(path -> writes.stream().allMatch(write -> keeps(write, path)));
  }

  private static boolean keeps(Access write, List<Integer> path) {
    Polynomial value = Objects.requireNonNull(write.stored());
    int depth = 0;
    for (Symbol made = value.asSymbol();
        depth < path.size() && made != null && made.operation instanceof Expr.Construct construct;
        made = value.asSymbol()) {
      RecordType type = construct.type();
      if (depth == 0 && type.isNullable() && path.get(0) == 1) {
        // A record that has been read is not null, so that mark stays.
        Symbol record = made.operands.get(0).asSymbol();
        return made.operands.get(1).equals(Polynomial.ONE)
            && record != null
            && IntStream.range(0, record.operands.size())
                .anyMatch(c -> keeps(write, List.of(0, c)));
      }
      value = made.operands.get(path.get(depth++));
    }
    Part old = part(value);
    return old != null
        && Accesses.isElement(old.element, write.memory(), write.index())
        && old.path.equals(path.subList(0, depth));
  }

  private static @Nullable Part part(Polynomial value) {
    Symbol symbol = value.asSymbol();
    if (symbol != null && symbol.operation instanceof Expr.Component component) {
      Part whole = part(symbol.operands.get(0));
      return whole == null
          ? null
          : new Part(
              whole.element,
              Stream.concat(whole.path.stream(), Stream.of(component.position())).toList());
    }
    return symbol != null && symbol.isElement() ? new Part(value, List.of()) : null;
  }
}
