package dev.kiln.runtime.launch;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.merge.SharedLoads;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * What a plan may know of a launch. It holds no array, so it can wait for work in the background.
 */
final class LaunchNumbers implements ToLongFunction<Expr.Host> {
  private record Key(Expr.Host.Kind kind, int number, List<Integer> path) {}

  private final Map<Key, Long> numbers = new LinkedHashMap<>();

  /** The value of each specialised input. */
  final Map<Integer, Object> specials = new HashMap<>();

  LaunchNumbers(LinkedKernel kernel, PreparedLaunch launch) {
    List<Expr.Host> leaves = kernel.built.terms.leaves();
    for (int d = 0; d < launch.range().rank(); d++) {
      leaves.add(Expr.Host.range(Expr.Host.Kind.ORIGIN, d));
      leaves.add(Expr.Host.range(Expr.Host.Kind.SIZE, d));
      leaves.add(Expr.Host.range(Expr.Host.Kind.GROUP, d));
    }
    for (int i = 0; i < kernel.inputs.length; i++) {
      if (kernel.inputs[i].isArray) {
        leaves.add(ofInput(Expr.Host.Kind.START, i));
        leaves.add(ofInput(Expr.Host.Kind.LENGTH, i));
      } else if (kernel.inputs[i].spec.use() == Input.Use.SPECIAL) {
        leaves.add(ofInput(Expr.Host.Kind.SPECIAL, i));
        specials.put(i, launch.value(i));
      }
    }
    leaves.forEach(leaf -> numbers.put(key(leaf), launch.rememberedValueOf(leaf)));
  }

  private static Expr.Host ofInput(Expr.Host.Kind kind, int input) {
    return new Expr.Host(kind, input, List.of(), Primitive.INT, "");
  }

  private static Key key(Expr.Host leaf) {
    return new Key(leaf.kind(), leaf.number(), leaf.path());
  }

  @Override
  public long applyAsLong(Expr.Host leaf) {
    return numbers.getOrDefault(key(leaf), TermTable.NONE);
  }

  /**
   * What launches have in common if they are tuned as one: their sizes to within a factor of two,
   * and all that a merged variant is fitted to.
   */
  List<Long> sizeClass() {
    List<Long> rounded = new ArrayList<>();
    numbers.forEach(
        (key, value) -> {
          long aligned = value % SharedLoads.WIDTH == 0 ? 1 : 0;
          int size = Long.SIZE - Long.numberOfLeadingZeros(value);
          rounded.add(
              switch (key.kind()) {
                case SPECIAL, GROUP -> value;
                case START, ORIGIN -> value == 0 ? 2 : aligned;
                default -> Merge.isConstant(value) ? value : -2L * size - aligned;
              });
        });
    return rounded;
  }

  @Override
  public String toString() {
    return numbers.values().toString();
  }
}
