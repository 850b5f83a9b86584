package dev.kiln.compiler.description;

import dev.kiln.compiler.adapt.Feature;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.sync.Uniformity;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a kernel asks of a device. */
final class Features {
  private Features() {}

  /** The body is that of its last variant, which has all that the others have. */
  static List<Feature> of(Kernel kernel, List<Stmt> checked) {
    List<Expr> parts = Walk.withHelpers(checked);
    List<Primitive> updated =
        Walk.statements(checked, Stmt.Atomic.class).stream().map(Stmt.Atomic::type).toList();
    List<Expr> floats = parts.stream().filter(Features::computesWithFloats).toList();
    Map<Feature, Boolean> needs = new LinkedHashMap<>();
    needs.put(
        Feature.SUBNORMALS,
        kernel.fast()
            ? floats.stream()
                .anyMatch(e -> e instanceof Expr.Intrinsic call && call.builtin().isStrict())
            : !floats.isEmpty() || updated.contains(Primitive.FLOAT));
    needs.put(Feature.DIVISION, !kernel.fast() && floats.stream().anyMatch(Features::divides));
    needs.put(Feature.DOUBLES, parts.stream().anyMatch(e -> e.type().contains(Primitive.DOUBLE)));
    needs.put(Feature.ATOMICS64, updated.stream().anyMatch(type -> type.bytes() == Long.BYTES));

    boolean diverges = Uniformity.diverges(kernel.body());
    needs.put(Feature.DIVERGENCE, diverges);
    needs.put(Feature.EVEN_OFFSET, diverges && Uniformity.needsEvenOffset(kernel));
    needs.put(Feature.SHUFFLES, Walk.has(kernel.body(), Stmt.Exchange.class));
    return needs.entrySet().stream().filter(Map.Entry::getValue).map(Map.Entry::getKey).toList();
  }

  /** Moving a float, or taking its bits, is right on any device. */
  private static boolean computesWithFloats(Expr part) {
    boolean computes =
        part instanceof Expr.Binary
            || part instanceof Expr.Negate
            || (part instanceof Expr.Convert && part.type() == Primitive.DOUBLE)
            || (part instanceof Expr.Intrinsic call && !call.builtin().name().endsWith("Bits"));
    return computes
        ? part.operands().stream().anyMatch(operand -> operand.type().contains(Primitive.FLOAT))
        : part instanceof Expr.Convert convert
            && convert.type() == Primitive.FLOAT
            && convert.operand().type() == Primitive.DOUBLE;
  }

  private static boolean divides(Expr part) {
    return (part instanceof Expr.Binary binary && binary.operator() == Operator.DIVIDE)
        || (part instanceof Expr.Intrinsic call && call.builtin().isMath("sqrt"));
  }

  static long localBytes(List<Stmt> entry) {
    return Walk.accessed(entry).stream()
        .filter(memory -> memory.space() == Memory.Space.LOCAL && !memory.shape().isEmpty())
        .mapToLong(
            memory ->
                memory.shape().stream()
                    .mapToLong(length -> ((Expr.Literal) length).value().bits())
                    .reduce(memory.element().bytes(), (a, b) -> a * b))
        .sum();
  }
}
