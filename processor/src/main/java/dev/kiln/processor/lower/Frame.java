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

  /** The same for this call in each attempt. */
  final int key;

  final Map<Integer, Value> values = new HashMap<>();
  final Map<Integer, Slot> slots = new HashMap<>();
  final Map<Integer, Exit> exits = new HashMap<>();

  /** Where a return goes; null where it is a return in the IR too. */
  @Nullable Exit result;

  /** The latest place that was lowered, for the steps that have none of their own. */
  Position here;

  Purpose purpose = Purpose.COMPUTE;

  /** Whether the host may throw as it makes the print in hand. */
  boolean printMayThrow;

  /** What the code that is being lowered is there for. */
  enum Purpose {
    COMPUTE,
    /** Text that is printed. */
    PRINT,
    /** Text that may become part of a print. */
    TEXT,
    THROW
  }

  /** The target of a jump, and the slot for the value that it carries. */
  record Exit(Label label, @Nullable Slot slot) {}

  Frame(Method method, Value self, List<Position> trail, int key) {
    this.method = method;
    this.self = self;
    this.trail = trail;
    this.key = key;
    here = method.at();
  }

  /** Null if the code that declares it is never reached. */
  @Nullable Value read(Local local) {
    Slot slot = slots.get(local.number());
    return slot != null ? slot.read() : values.get(local.number());
  }

  /** A place in this call, then the calls that lead to it. */
  List<Position> trailFrom(Position at) {
    return Stream.concat(Stream.of(at), trail.stream()).toList();
  }
}
