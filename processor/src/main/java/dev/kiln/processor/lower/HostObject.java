package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Route;
import java.util.List;

/**
 * An object of the host's that is not null. All that a kernel asks of it is an input.
 *
 * @param route where the host finds it, or {@link Route#POOL} if the kernel knows it by number
 * @param className what it is known to be an instance of
 * @param parts its number, if it is in the pool
 */
record HostObject(Route route, String className, List<Value> parts) implements Value.Compound {
  static HostObject numbered(String className, Expr number) {
    return new HostObject(Route.POOL, className, List.of(Value.Scalar.of(number)));
  }

  boolean isNumbered() {
    return !parts.isEmpty();
  }

  HostObject as(String other) {
    return new HostObject(route, other, parts);
  }

  @Override
  public Object shape() {
    return List.of(route, className);
  }

  @Override
  public Value.Compound with(List<Value> others) {
    return new HostObject(route, className, others);
  }

  @Override
  public String partName(int position) {
    return "number";
  }
}
