package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Label;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One inlined call: its variables, the targets of its jumps, and how it was reached. */
final class Frame {
  final Method method;
  final Value self;
  final List<Position> trail;
  final Map<Integer, Value> values = new HashMap<>();
  final Map<Integer, Slot> slots = new HashMap<>();
  final Map<Integer, Exit> exits = new HashMap<>();

  /** Where a return goes; null where it is a return in the IR too. */
  @Nullable Exit result;

  /** The frame whose variables a lambda captures. */
  private final @Nullable Frame outer;

  /** The target of a jump, and the slot for the value that it carries. */
  record Exit(Label label, @Nullable Slot slot) {}

  Frame(Method method, Value self, List<Position> trail, @Nullable Frame outer) {
    this.method = method;
    this.self = self;
    this.trail = trail;
    this.outer = outer;
  }

  Value read(Local local) {
    Slot slot = slots.get(local.number());
    Value value = slot != null ? slot.read() : values.get(local.number());
    return value != null ? value : outer != null ? outer.read(local) : Value.Token.BROKEN;
  }

  /** The lambdas in its variables, and in those that it captures. */
  Stream<Value> closures() {
    return Stream.concat(
        values.values().stream().filter(Value.Closure.class::isInstance),
        outer == null ? Stream.empty() : outer.closures());
  }

  /** A place in this call, then the calls that lead to it. */
  List<Position> trailFrom(Position at) {
    return Stream.concat(Stream.of(at), trail.stream()).toList();
  }
}
