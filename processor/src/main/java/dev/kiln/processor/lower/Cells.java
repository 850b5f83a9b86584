package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.FieldRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The fields of the objects that change. Each {@code new} has one set of variables, so an object
 * costs its fields and no more.
 */
final class Cells {
  private final Lowering lowering;
  private final Map<Value.Cell, Body> bodies = new HashMap<>();

  /** The cells and the private memories, in the order of their making. */
  final List<Object> made = new ArrayList<>();

  /** The assignments of slots so far. */
  final List<Holder> writes = new ArrayList<>();

  private static final class Body {
    final Set<Label> loops = new HashSet<>();
    final Map<Object, Slot> fields = new HashMap<>();
    String name = "object";
  }

  Cells(Lowering lowering) {
    this.lowering = lowering;
  }

  Value.Cell make(int key, String name, Type type, int length) {
    var cell = new Value.Cell(key, type, length);
    body(cell).loops.addAll(lowering.loops);
    body(cell).name = name;
    made.add(cell);
    return cell;
  }

  String name(Value.Cell cell) {
    return body(cell).name;
  }

  void written(Holder slot) {
    writes.add(slot);
  }

  /** Says that a later iteration of a loop reads the fields. */
  void outlives(Value.Cell cell, Label loop) {
    body(cell).loops.remove(loop);
  }

  Slot field(Value.Cell cell, FieldRef field) {
    return slot(cell, List.of(field.owner(), field.name()), field.name(), field.type());
  }

  Slot element(Value.Cell array, int index) {
    return slot(array, index, String.valueOf(index), ((ArrayType) array.type()).element());
  }

  /** All its fields, or its elements. */
  List<Slot> slots(Value.Cell cell) {
    return cell.type() instanceof ArrayType
        ? IntStream.range(0, cell.length()).mapToObj(i -> element(cell, i)).toList()
        : lowering.hierarchy.fields(cell.className()).stream()
            .map(field -> field(cell, field))
            .toList();
  }

  private Slot slot(Value.Cell cell, Object which, String name, Type type) {
    Body body = body(cell);
    return body.fields.computeIfAbsent(
        which,
        unused ->
            Slot.of(
                lowering,
                new Storage(
                    lowering.scope.attempts.key(cell.key(), which),
                    body.name + "_" + name,
                    true,
                    true,
                    body.loops,
                    0),
                type));
  }

  private Body body(Value.Cell cell) {
    return bodies.computeIfAbsent(cell, unused -> new Body());
  }
}
