package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lowers {@code new} of an array to private memory, whose size a driver must know when it builds.
 */
final class Allocations {
  private static final int MOST_DIMENSIONS = 7;

  /** An array whose bound changes in more attempts than this grows as the kernel runs. */
  private static final int MOST_BOUNDS = 8;

  private final Lowering lowering;

  private @Nullable String name;
  private long bytes;

  Allocations(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Gives the next array or object the name of the variable that will hold it. */
  void nameNext(@Nullable String variable) {
    name = variable;
  }

  @Nullable String takeName(@Nullable String otherwise) {
    String taken = name == null ? otherwise : name;
    name = null;
    return taken;
  }

  /** The value if it is a literal, or else -1. */
  private long literal(Expr value) {
    return lowering.sizes.constant(value).orElse(null) instanceof Expr.Literal known
        ? known.value().bits()
        : -1;
  }

  Value zeroed(Node.NewArray node) {
    lowering.frame.here = node.at();
    List<Value> lengths = new ArrayList<>();
    node.lengths()
        .forEach(
            length ->
                lowering.append(
                    lengths, () -> lowering.coerce(Primitive.INT, lowering.value(length))));
    return lengths.contains(Value.Token.BROKEN)
        ? Value.Token.BROKEN
        : zeroed(node.type(), lengths, node.at());
  }

  private Value zeroed(ArrayType type, List<Value> lengths, Position at) {
    if (!type.leaf().isValue() || lengths.size() < type.dimensions()) {
      long length = literal(Lowering.as(Primitive.INT, lengths.get(0)));
      return lowering.objectArrays.create(
          type,
          length,
          i ->
              lengths.size() == 1
                  ? Value.nothing()
                  : zeroed((ArrayType) type.element(), lengths.subList(1, lengths.size()), at),
          at);
    }
    List<Expr> sizes =
        lengths.stream().map(length -> Lowering.as(Primitive.INT, lowering.hold(length))).toList();
    List<Expr> shape =
        sizes.stream()
            .flatMap(
                size ->
                    (sizes.size() == 1
                            ? lowering.sizes.constant(size)
                            : lowering.sizes.specialised(size))
                        .stream())
            .toList();
    Value value =
        shape.size() == sizes.size() ? allocate(type, shape, at) : bounded(type, sizes, at);
    if (value instanceof Value.Array array) {
      Place place = array.places().get(0);
      Type element = place.memory().element();
      var index = new Variable("at", Primitive.INT, true);
      lowering.out.emitAll(
          Build.count(
              index,
              Build.ZERO,
              place.filled() ? place.elements() : array.length(),
              Build.ONE,
              0,
              List.of(Build.store(place.memory(), index.get(), Build.blank(element)))));
    }
    return value;
  }

  /** An array in memory that may be longer than it. */
  private Value bounded(ArrayType type, List<Expr> sizes, Position at) {
    Expr bound = sizes.size() == 1 ? lowering.sizes.bound(sizes.get(0)).orElse(null) : null;
    int key = lowering.key(at);
    Set<Expr> tried =
        lowering.scope.attempts.bounds.computeIfAbsent(key, unused -> new HashSet<>());
    if (bound == null || (tried.size() >= MOST_BOUNDS && !tried.contains(bound))) {
      return lowering.refuse(
          at,
          Problem.ARRAY_SIZE,
          "A device must know how large a new array can be before it runs. Size it by constants, arguments and the lengths of arrays, limit it with Math.min");
    }
    tried.add(bound);
    Type element = KernelScope.element(type, true);
    int most = Memory.MOST_PRIVATE_BYTES / element.bytes();
    Expr capacity = lowering.sizes.room(bound, most);
    Expr length = lowering.out.atom("length", sizes.get(0));
    checkLengths(List.of(length), capacity, most, at);
    var place = new Place(counted(declare(element, List.of(capacity), at), at), 0, false);
    return new Value.Array(type, List.of(place), Build.integer(place.id()), Build.ZERO, length);
  }

  private Memory declare(Type element, List<Expr> shape, Position at) {
    return lowering.scope.declare(
        lowering.key(at),
        Objects.requireNonNull(takeName("array")),
        element,
        Memory.Space.PRIVATE,
        shape);
  }

  /** A new array with the same elements. */
  Value copy(Value.Array original, Position at) {
    var array = (Value.Array) lowering.hold(original);
    Value length =
        Value.Scalar.of(lowering.out.atom("length", lowering.preconditions.length(array, at)));
    if (array.type().element() instanceof ArrayType) {
      long rows = literal(array.length());
      return lowering.objectArrays.create(
          array.type(), rows, i -> lowering.arrays.element(array, Build.integer(i), at), at);
    }
    Value copy = zeroed(array.type(), List.of(length), at);
    if (copy instanceof Value.Array target) {
      var index = new Variable("at", Primitive.INT, true);
      lowering.out.emitAll(
          Build.count(
              index,
              Build.ZERO,
              target.length(),
              Build.ONE,
              0,
              lowering.branch(
                  () ->
                      lowering.arrays.store(
                          target,
                          index.get(),
                          (Value.Scalar) lowering.arrays.at(array, index.get(), at),
                          at))));
    }
    return copy;
  }

  /** Another memory of the same size. */
  Memory like(Memory memory, int key, String called, Position at) {
    return counted(
        lowering.scope.declare(key, called, memory.element(), Memory.Space.PRIVATE, memory.shape()),
        at);
  }

  Value filled(Node.ArrayLiteral node) {
    List<Expr> shape = new ArrayList<>();
    List<Node> level = List.of(node);
    for (int depth = 0; depth < node.type().dimensions(); depth++) {
      List<Node> below = new ArrayList<>();
      int length =
          !level.isEmpty() && level.get(0) instanceof Node.ArrayLiteral first
              ? first.elements().size()
              : 0;
      for (Node row : level) {
        if (!(row instanceof Node.ArrayLiteral literal)
            || literal.elements().size() != length
            || !node.type().leaf().isValue()) {
          return lowering.objectArrays.create(
              node.type(),
              node.elements().size(),
              i -> lowering.value(node.elements().get(i)),
              node.at());
        }
        below.addAll(literal.elements());
      }
      shape.add(Build.integer(length));
      level = below;
    }
    Value value = allocate(node.type(), shape, node.at());
    Type leaf = node.type().leaf();
    for (int i = 0; i < level.size() && value instanceof Value.Array; i++) {
      Value.Array flat =
          Place.root(new ArrayType(leaf), ((Value.Array) value).places().get(0).memory());
      lowering.arrays.store(
          flat,
          Build.integer(i),
          lowering.stored(leaf, lowering.value(level.get(i)), node.at()),
          node.at());
    }
    return value;
  }

  private Value allocate(ArrayType type, List<Expr> shape, Position at) {
    if (shape.size() > MOST_DIMENSIONS) {
      return lowering.refuse(
          at, Problem.TOO_LARGE, "This array has more than " + MOST_DIMENSIONS + " dimensions");
    } else if (shape.stream()
        .anyMatch(length -> length instanceof Expr.Literal literal && literal.value().bits() < 0)) {
      return lowering.refuse(at, Problem.ARRAY_SIZE, "This length is negative. Mend it");
    }
    Memory memory = declare(KernelScope.element(type, true), shape, at);
    if (!shape.stream().allMatch(length -> length instanceof Expr.Literal)) {
      int most = memory.mostPrivateElements();
      checkLengths(shape, Build.integer(most), most, at);
    }
    return Place.root(type, counted(memory, at));
  }

  private Memory counted(Memory memory, Position at) {
    lowering.cells.made.add(memory);
    if (memory.shape().stream().allMatch(length -> length instanceof Expr.Literal)) {
      bytes +=
          memory.shape().stream()
              .mapToLong(length -> ((Expr.Literal) length).value().bits())
              .reduce(memory.element().bytes(), (a, b) -> Math.min(a * b, Integer.MAX_VALUE));
      if (bytes > Memory.MOST_PRIVATE_BYTES) {
        lowering.refuse(
            at,
            Problem.TOO_LARGE,
            "With this array a work-item needs "
                + bytes
                + " bytes of private memory, and the limit is "
                + Memory.MOST_PRIVATE_BYTES);
      }
    }
    return memory;
  }

  private void checkLengths(List<Expr> shape, Expr capacity, int most, Position at) {
    Expr fits = Build.TRUE;
    Expr elements = Build.ONE;
    for (Expr length : shape) {
      Site negative = lowering.site("java.lang.NegativeArraySizeException", Site.Message.VALUE, at);
      lowering.out.emit(
          Build.when(
              Build.binary(Operator.LESS, length, Build.ZERO),
              new Stmt.Fault(negative, length, Build.ZERO)));
      elements =
          elements.equals(Build.ONE) ? length : Build.binary(Operator.MULTIPLY, elements, length);
      for (Expr size : new LinkedHashSet<>(List.of(length, elements))) {
        fits =
            Build.binary(
                Operator.AND_THEN, fits, Build.binary(Operator.LESS_EQUAL, size, capacity));
      }
    }
    lowering.out.emit(
        new Stmt.Evaluate(
            lowering.exceptions.uncatchable(
                lowering.require(
                    fits,
                    Build.ZERO,
                    "java.lang.IllegalArgumentException",
                    "A private array of this type can have at most " + most + " elements",
                    at))));
  }
}
