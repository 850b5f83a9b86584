package dev.kiln.compiler.description;

import dev.kiln.compiler.description.KernelSpec.Feature;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a kernel asks of a device. */
final class Features {
  private Features() {}

  /** A device is not refused for atomics that only the fall-back has. */
  static List<Feature> of(Kernel kernel, List<Stmt> fastest, List<Stmt> checked) {
    List<Expr> parts = new ArrayList<>();
    collect(checked, parts, new HashSet<>());
    Map<Feature, Boolean> needs = new LinkedHashMap<>();
    needs.put(Feature.FLOAT, parts.stream().anyMatch(e -> e.type().contains(Primitive.FLOAT)));
    needs.put(
        Feature.DIVIDE,
        parts.stream()
            .anyMatch(
                e ->
                    e.type().contains(Primitive.FLOAT)
                        && ((e instanceof Expr.Binary binary
                                && binary.operator() == Operator.DIVIDE)
                            || (e instanceof Expr.Intrinsic call
                                && call.builtin().isMath("sqrt")))));
    needs.put(Feature.DOUBLE, parts.stream().anyMatch(e -> e.type().contains(Primitive.DOUBLE)));
    needs.put(
        Feature.ATOMICS64,
        Walk.statements(fastest).stream()
            .anyMatch(
                s ->
                    s instanceof Stmt.Atomic atomic
                        && atomic.memory().element().bytes() == Long.BYTES));

    needs.put(Feature.SHUFFLES, Walk.has(kernel.body(), Stmt.Exchange.class));
    return needs.entrySet().stream().filter(Map.Entry::getValue).map(Map.Entry::getKey).toList();
  }

  private static void collect(List<Stmt> body, List<Expr> parts, Set<Helper> seen) {
    for (Expr part : Walk.expressions(body)) {
      parts.add(part);
      if (part instanceof Expr.Call call && seen.add(call.helper())) {
        collect(call.helper().body(), parts, seen);
      }
    }
  }

  static long localBytes(List<Stmt> entry) {
    return Stream.concat(Walk.read(entry).stream(), Walk.written(entry).stream())
        .distinct()
        .filter(memory -> memory.space() == Memory.Space.LOCAL && !memory.shape().isEmpty())
        .mapToLong(
            memory ->
                memory.shape().stream()
                    .mapToLong(length -> ((Expr.Literal) length).value().bits())
                    .reduce(memory.element().bytes(), (a, b) -> a * b))
        .sum();
  }
}
