package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Copier;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Puts the values of a kernel's specialised integers in its body, and drops the branches not taken.
 */
public final class Specialising {
  private Specialising() {}

  /** Those of one launch. */
  public static List<Expr> values(List<Input> inputs, ToLongFunction<Expr.Host> launch) {
    return special(inputs)
        .<Expr>map(
            host ->
                new Expr.Literal(new Constant((Primitive) host.type(), launch.applyAsLong(host))))
        .toList();
  }

  private static Stream<Expr.Host> special(List<Input> inputs) {
    return inputs.stream()
        .filter(
            input ->
                input.use() == Input.Use.SPECIAL
                    && !((Primitive) input.type().stored()).isFloating())
        .map(
            input ->
                new Expr.Host(
                    Expr.Host.Kind.SPECIAL, input.number(), List.of(), input.type().stored(), ""));
  }

  /** Without values, it gives the kernel as it is. */
  public static Kernel apply(Kernel kernel, List<Expr> values) {
    if (values.isEmpty()) {
      return kernel;
    }
    List<Integer> numbers = special(kernel.inputs()).map(Expr.Host::number).toList();
    Map<Expr, Expr> known = new HashMap<>();
    for (Expr.Host host : Walk.expressions(kernel.body(), Expr.Host.class)) {
      if (host.kind() == Expr.Host.Kind.SPECIAL && numbers.contains(host.number())) {
        known.put(host, values.get(numbers.indexOf(host.number())));
      }
    }
    List<Stmt> body = kernel.body();
    // A branch that goes can leave a variable with one value, which decides other branches.
    for (int before = Integer.MAX_VALUE; Walk.statements(body).size() < before; ) {
      before = Walk.statements(body).size();
      body = Tidy.tidy(Copier.copy(body, known));
    }
    return kernel.with(body);
  }
}
