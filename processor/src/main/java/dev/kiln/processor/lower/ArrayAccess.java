package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Origin;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.List;
import java.util.function.Function;

/** Lowers loads and stores, for an array in any of its possible places. */
final class ArrayAccess {
  private final Lowering lowering;

  ArrayAccess(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Lowers code for each array that a value may be. {@code System.arraycopy} takes any object. */
  Value each(Value given, Position at, Function<Value, Value> code) {
    return lowering.each(
        given,
        at,
        array ->
            array instanceof Deferred || References.className(array).orElse("").endsWith("[]")
                ? code.apply(array)
                : lowering.refuse(
                    at,
                    Problem.CONSTRUCT,
                    "an object that may be no array as an array",
                    "Cast it to the type of the array."));
  }

  /** The index, checked so that {@code width} elements from it on exist. */
  Expr checked(Value.Array array, Expr index, int width, Position at) {
    if (index instanceof Expr.Literal i
        && array.length() instanceof Expr.Literal length
        && i.value().bits() >= 0
        && i.value().bits() + width <= length.value().bits()) {
      return index;
    }
    Site site = lowering.site("java.lang.ArrayIndexOutOfBoundsException", Site.Message.INDEX, at);
    Expr into = lowering.preconditions.index(array, index, site, at);
    return new Expr.Checked(Expr.Checked.Kind.INDEX, into, array.length(), width, site);
  }

  Value element(Value.Array array, Expr index, Position at) {
    return at(array, checked(array, index, 1, at), at);
  }

  /** The element at an index that carries its check. */
  Value at(Value.Array array, Expr checked, Position at) {
    Type type = array.type().element();
    if (type instanceof ArrayType row) {
      return row(array, row, lowering.out.atom("row", checked));
    }
    Expr position = Build.offset(array.start(), shared(array, checked));
    if (type instanceof Primitive) {
      return Value.Scalar.of(array.choose(place -> load(place, position, at)));
    }
    Expr held =
        lowering.out.name(
            "element",
            array.choose(place -> asStored(type, load(place, position, at), Build.TRUE)));
    Expr present =
        type instanceof RecordType ? Build.component(held, 1) : Preconditions.notNegative(held);
    Expr value = type instanceof RecordType ? Build.component(held, 0) : held;
    boolean certain = array.places().stream().noneMatch(this::hasNulls);
    return new Value.Scalar(
        value, type, certain ? Presence.CERTAIN : new Presence(present, false, null));
  }

  private boolean hasNulls(Place place) {
    Memory memory = place.memory();
    return memory.element() instanceof EnumType
        || lowering.scope.hasNulls(memory.name(), memory.space());
  }

  Origin origin(Position at) {
    return new Origin(lowering.frame.trailFrom(at));
  }

  private Expr load(Place place, Expr position, Position at) {
    Memory memory = place.memory();
    return new Expr.Load(memory, position, memory.element().stored(), 1, origin(at));
  }

  private static Expr asStored(Type type, Expr value, Expr present) {
    return type instanceof RecordType record && value.type().equals(record)
        ? new Expr.Construct(record.nullable(), List.of(value, present))
        : value;
  }

  /** A vector of neighbouring elements. */
  Expr vector(Value.Array array, Expr index, RecordType type, Position at) {
    Expr position =
        Build.offset(
            array.start(), shared(array, checked(array, index, type.components().size(), at)));
    return array.choose(place -> new Expr.Load(place.memory(), position, type, 1, origin(at)));
  }

  /** Names a value that the code for each place would otherwise repeat. */
  Expr shared(Value.Array array, Expr value) {
    return array.places().size() == 1 || value.isAtom()
        ? value
        : lowering.out.name("shared", value);
  }

  private Value row(Value.Array array, ArrayType type, Expr index) {
    if (AparapiRun.isAtomic(lowering, array)) {
      return AparapiRun.cell(lowering, array, index);
    }
    List<Place> rows = array.places().stream().map(Place::row).toList();
    String name = rows.get(0).memory().name() + "_row";
    Expr pair = Build.offset(array.start(), index);
    Expr start =
        array.choose(
            place ->
                place.shape().isEmpty()
                    ? new Expr.Row(place.memory(), place.depth() + 1, pair, false)
                    : Build.offset(
                        array.start(),
                        Build.plain(Operator.MULTIPLY, index, place.row().elements())));
    Expr length =
        array.choose(
            place ->
                place
                    .row()
                    .length()
                    .orElseGet(() -> new Expr.Row(place.memory(), place.depth() + 1, pair, true)));
    Expr which = lowering.out.hold(array.choose(place -> Build.integer(place.row().id())));
    boolean fixed = rows.stream().noneMatch(place -> place.shape().isEmpty());
    return new Value.Array(
        type,
        rows,
        which,
        fixed ? lowering.out.hold(start) : lowering.out.name(name, start),
        lowering.out.atom(name + "_length", length));
  }

  /** Stores an element or a vector. The caller has had the index checked. */
  void store(Value.Array array, Expr index, Value.Scalar value, Position at) {
    checkWritable(array, at);
    Type type = array.type().element();
    if (array.places().stream().anyMatch(place -> place.memory().isBuffer())) {
      lowering.calls.rebuilds(type, at);
    }
    Expr stored = shared(array, value.expr());
    Expr position = Build.offset(array.start(), shared(array, index));
    Function<Place, Expr> element =
        place ->
            !hasNulls(place)
                ? lowering.preconditions.require(value, stored, at)
                : asStored(type, stored, value.presence().test());
    lowering.out.emitAll(
        array.branch(
            place ->
                List.of(
                    new Stmt.Store(
                        place.memory(), element.apply(place), position, 1, origin(at)))));
  }

  void checkWritable(Value.Array array, Position at) {
    for (Place place : array.places()) {
      if (lowering.scope.isReadOnly(place.memory())) {
        lowering.refuse(at, Problem.READ_ONLY, place.memory().name());
      }
    }
  }
}
