package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Bits;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Numbers at offsets in a byte buffer or a segment. If they all have one type and lie at multiples
 * of its size, the host makes an array of them. Otherwise the kernel puts each together from bytes.
 */
final class HostBytes {
  static final String SEGMENT = "java.lang.foreign.MemorySegment";

  private final Lowering lowering;

  /** The low bits of each variable that are surely zero. */
  private final Map<Variable, Integer> zeros = new HashMap<>();

  HostBytes(Lowering lowering) {
    this.lowering = lowering;
  }

  void remember(Variable variable, Expr value) {
    if (!variable.mutable() && value.type() instanceof Primitive) {
      zeros.put(variable, zeros(value));
    }
  }

  /** Notes an access, and says whether the memory must be seen as bytes. */
  boolean needsBytes(HostObject memory, Primitive type, Expr offset) {
    Set<Primitive> views =
        lowering.host.facts.views.computeIfAbsent(memory.route(), unused -> new HashSet<>());
    boolean whole =
        type != Primitive.BOOLEAN && zeros(offset) >= Integer.numberOfTrailingZeros(type.bytes());
    boolean wasTyped = views.size() == 1;
    views.addAll(whole ? List.of(type) : List.of(type, Primitive.BYTE));
    lowering.scope.relearn |= wasTyped && views.size() > 1;
    return views.size() > 1;
  }

  private int zeros(Expr value) {
    if (((Primitive) value.type().stored()).isFloating()) {
      return 0;
    } else if (value instanceof Expr.Literal literal) {
      return Long.numberOfTrailingZeros(literal.value().bits());
    } else if (value instanceof Expr.Convert widened) {
      return zeros(widened.operand());
    } else if (value instanceof Expr.Binary binary) {
      return switch (binary.operator()) {
        case ADD, SUBTRACT -> Math.min(zeros(binary.left()), zeros(binary.right()));
        case MULTIPLY -> Math.min(Long.SIZE, zeros(binary.left()) + zeros(binary.right()));
        case SHIFT_LEFT ->
            binary.right() instanceof Expr.Literal by ? (int) (by.value().bits() & 31) : 0;
        default -> 0;
      };
    }
    return value instanceof Expr.Get get ? zeros.getOrDefault(get.variable(), 0) : 0;
  }

  /** An offset that is a multiple of a type's size, divided by that. */
  static Expr inElements(Expr offset, Primitive type) {
    if (offset instanceof Expr.Binary product
        && product.operator() == Operator.MULTIPLY
        && product.type() == Primitive.LONG) {
      for (int side = 0; side < 2; side++) {
        if (product.operands().get(side) instanceof Expr.Literal size
            && size.value().bits() == type.bytes()
            && product.operands().get(1 - side) instanceof Expr.Convert widened
            && widened.operand().type() == Primitive.INT) {
          return widened;
        }
      }
    }
    return type.bytes() == 1
        ? offset
        : Build.binary(
            Operator.SHIFT_RIGHT,
            offset,
            Build.integer(Integer.numberOfTrailingZeros(type.bytes())));
  }

  /**
   * Loads a number, or stores one if it is given.
   *
   * @param offset it is checked so that all the bytes exist
   * @param order the number of the {@code ByteOrder}
   */
  Value access(
      Value.Array bytes,
      Expr offset,
      Primitive type,
      Expr order,
      @Nullable Expr stored,
      Position at) {
    Primitive word = type.bytes() == Long.BYTES ? Primitive.LONG : Primitive.INT;
    Expr bits = stored == null ? Build.zero(word) : lowering.out.atom("bits", Bits.of(stored));
    Expr first = lowering.out.name("offset", offset);
    String orders = "java.nio.ByteOrder";
    lowering.scope.classes.put(orders, true);
    Expr bigEndian =
        lowering.host.number(
            new HostObject(Route.root(Route.Step.STATIC, orders, "BIG_ENDIAN"), orders, List.of()));
    Expr flip =
        lowering.out.name(
            "flip",
            Build.select(
                Build.binary(Operator.EQUAL, order, bigEndian),
                Build.integer(8 * (type.bytes() - 1)),
                Build.ZERO));
    for (int i = 0; i < type.bytes(); i++) {
      Expr shift = Build.binary(Operator.XOR, Build.integer(8 * i), flip);
      Expr index = lowering.arrays.checked(bytes, Build.offset(first, Build.integer(i)), 1, at);
      if (stored != null) {
        lowering.arrays.store(
            bytes,
            index,
            Value.Scalar.of(
                Build.convert(Primitive.BYTE, Build.binary(Operator.SHIFT_RIGHT, bits, shift))),
            at);
      } else {
        Expr part =
            Build.binary(
                Operator.AND,
                Lowering.as(word, lowering.arrays.at(bytes, index, at)),
                Build.convert(word, Build.integer(0xFF)));
        bits = Build.binary(Operator.OR, bits, Build.binary(Operator.SHIFT_LEFT, part, shift));
      }
    }
    return stored != null ? Value.Token.VOID : Value.Scalar.of(Bits.as(type, bits));
  }
}
