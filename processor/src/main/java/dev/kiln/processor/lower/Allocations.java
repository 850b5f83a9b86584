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
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lowers {@code new} of an array to private memory, whose size a driver must know when it builds.
 */
final class Allocations {
  private static final int MOST_DIMENSIONS = 7;

  private final Lowering lowering;
  private final Map<Variable, Expr> constants = new HashMap<>();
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

  /** Notes a variable's value if it could be the length of an array. */
  void remember(Variable variable, Expr value) {
    if (!variable.mutable()) {
      constant(value)
          .filter(known -> !known.any(e -> e instanceof Expr.Binary) || size(known) < 64)
          .ifPresent(known -> constants.put(variable, known));
    }
  }

  private static int size(Expr value) {
    return 1 + value.operands().stream().mapToInt(Allocations::size).sum();
  }

  /** The same value in terms of literals and specialised parameters alone. */
  private Optional<Expr> constant(Expr value) {
    if (value instanceof Expr.Get get) {
      return Optional.ofNullable(constants.get(get.variable()));
    } else if (!(value.type() instanceof Primitive type && type.fitsInt())) {
      return Optional.empty();
    } else if (value instanceof Expr.Convert widened && widened.type() == Primitive.INT) {
      return constant(widened.operand()).map(operand -> Build.convert(Primitive.INT, operand));
    } else if (value instanceof Expr.Binary binary
        && (!binary.operator().isDivision()
            || (binary.right() instanceof Expr.Literal divisor && divisor.value().bits() > 0))) {
      return constant(binary.left())
          .flatMap(a -> constant(binary.right()).map(b -> Build.binary(binary.operator(), a, b)));
    }
    return Optional.of(value)
        .filter(
            e ->
                e instanceof Expr.Literal
                    || (e instanceof Expr.Host host && host.kind() == Expr.Host.Kind.SPECIAL));
  }

  Value zeroed(Node.NewArray node) {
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
      long length =
          constant(Lowering.as(Primitive.INT, lengths.get(0))).orElse(null)
                  instanceof Expr.Literal known
              ? known.value().bits()
              : -1;
      return lowering.objectArrays.create(
          type,
          length,
          i ->
              lengths.size() == 1
                  ? Value.nothing()
                  : zeroed((ArrayType) type.element(), lengths.subList(1, lengths.size()), at),
          at);
    }
    List<Expr> shape =
        lengths.stream()
            .flatMap(length -> constant(Lowering.as(Primitive.INT, length)).stream())
            .toList();
    if (shape.size() < type.dimensions()) {
      return lowering.refuse(
          at, Problem.ARRAY_SIZE, "A device must know the size of a new array before it runs");
    }
    Value value = allocate(type, shape, at);
    if (value instanceof Value.Array array) {
      Place place = array.places().get(0);
      Type element = place.memory().element();
      var index = new Variable("at", Primitive.INT, true);
      lowering.out.emitAll(
          Build.count(
              index,
              Build.ZERO,
              place.elements(),
              Build.ONE,
              0,
              List.of(Build.store(place.memory(), index.get(), Build.blank(element)))));
    }
    return value;
  }

  /** A new array with the same elements. */
  Value copy(Value.Array original, Position at) {
    var array = (Value.Array) lowering.hold(original);
    Value length =
        Value.Scalar.of(lowering.out.atom("length", lowering.preconditions.length(array, at)));
    if (array.type().element() instanceof ArrayType) {
      long rows =
          constant(array.length()).orElse(null) instanceof Expr.Literal known
              ? known.value().bits()
              : -1;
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
  Memory like(Memory memory, int key, Position at) {
    return counted(
        lowering.scope.declare(
            key, memory.name() + "_kept", memory.element(), Memory.Space.PRIVATE, memory.shape()),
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
      return lowering.refuse(at, Problem.ARRAY_SIZE, "This length is negative");
    }
    Memory memory =
        lowering.scope.declare(
            lowering.key(at),
            java.util.Objects.requireNonNull(takeName("array")),
            KernelScope.element(type, true),
            Memory.Space.PRIVATE,
            shape);
    if (!shape.stream().allMatch(length -> length instanceof Expr.Literal)) {
      checkSpecialised(shape, memory.mostPrivateElements(), at);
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

  private void checkSpecialised(List<Expr> shape, int most, Position at) {
    Expr fits = Build.TRUE;
    Expr elements = Build.ONE;
    for (Expr length : shape) {
      Stmt.Fault negative =
          new Stmt.Fault(
              lowering.site("java.lang.NegativeArraySizeException", Site.Message.VALUE, at),
              length,
              Build.ZERO);
      lowering.out.emit(Build.when(Build.binary(Operator.LESS, length, Build.ZERO), negative));
      elements =
          elements.equals(Build.ONE) ? length : Build.binary(Operator.MULTIPLY, elements, length);
      for (Expr size : new LinkedHashSet<>(List.of(length, elements))) {
        fits =
            Build.binary(
                Operator.AND_THEN,
                fits,
                Build.binary(Operator.LESS_EQUAL, size, Build.integer(most)));
      }
    }
    lowering.out.emit(
        new Stmt.Evaluate(
            lowering.require(
                fits,
                Build.ZERO,
                "java.lang.IllegalArgumentException",
                "A private array of this type can have at most " + most + " elements",
                at)));
  }
}
