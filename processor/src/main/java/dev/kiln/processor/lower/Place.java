package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Operator;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The arrays at one depth of a memory: 0 is the whole, 1 its rows.
 *
 * @param filled false for a private array that may be shorter than its memory
 * @param shape the length of each dimension; empty if the host gives a table of rows
 */
record Place(Memory memory, int depth, boolean filled, List<Expr> shape) {
  static final Comparator<Place> ORDER = Comparator.comparingInt(Place::id);

  Place(Memory memory, int depth) {
    this(memory, depth, true);
  }

  Place(Memory memory, int depth, boolean filled) {
    this(memory, depth, filled, memory.shape());
  }

  Place in(Memory other) {
    return new Place(other, depth, filled);
  }

  int id() {
    return memory.number() * 8 + depth;
  }

  /** The length of the arrays here, unless it is in the table of rows or differs between items. */
  Optional<Expr> length() {
    if (!shape.isEmpty()) {
      return Optional.of(shape.get(depth)).filter(unused -> filled);
    }
    return depth == 0 ? Optional.of(Expr.Host.of(Expr.Host.Kind.LENGTH, memory)) : Optional.empty();
  }

  /** The number of elements in one array here, in memory that the kernel declares. */
  Expr elements() {
    return shape.stream()
        .skip(depth)
        .reduce((a, b) -> Build.plain(Operator.MULTIPLY, a, b))
        .orElse(Build.ONE);
  }

  Place row() {
    return new Place(memory, depth + 1, true, shape);
  }

  /** The whole of a memory. */
  static Value.Array root(ArrayType type, Memory memory) {
    var place = new Place(memory, 0);
    return new Value.Array(
        type, List.of(place), Build.integer(place.id()), Build.ZERO, place.length().orElseThrow());
  }
}
