package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lowers a call on a NIO buffer or a {@code MemorySegment} of the host's. */
final class HostBuffers {
  private static final String BUFFER = "java.nio.Buffer";
  private static final String BYTES = "java.nio.ByteBuffer";
  private static final String LAYOUT = "java.lang.foreign.ValueLayout";
  private static final String OUTSIDE = "java.lang.IndexOutOfBoundsException";

  private final Lowering lowering;
  private final HostAccess host;
  private final MethodRef method;
  private final List<Value> arguments;
  private final HostObject memory;
  private final Position at;

  HostBuffers(Lowering lowering, Node.Call call, List<Value> arguments, HostObject memory) {
    this.lowering = lowering;
    this.arguments = arguments;
    this.memory = memory;
    host = lowering.host;
    method = call.method();
    at = call.at();
  }

  Optional<Value> lower() {
    boolean segment = memory.className().equals(HostBytes.SEGMENT);
    if (!segment && !lowering.hierarchy.isSubtype(memory.className(), BUFFER)) {
      return Optional.empty();
    }
    Primitive result =
        !arguments.isEmpty()
            ? null
            : switch (method.name()) {
              case "limit", "capacity", "position", "remaining" -> Primitive.INT;
              case "isReadOnly", "hasRemaining" -> Primitive.BOOLEAN;
              case "byteSize" -> Primitive.LONG;
              default -> null;
            };
    if (result != null) {
      return Optional.of(Value.Scalar.of(ask(method.name(), result)));
    }
    return (segment ? ofSegment() : ofBuffer())
        .or(
            () ->
                Optional.of(
                    lowering.refuse(
                        at,
                        Problem.CONSTRUCT,
                        method.display() + " on memory that all work-items share",
                        "Get or put one number at an index.")));
  }

  private Optional<Value> ofBuffer() {
    boolean writes = method.name().startsWith("put");
    List<String> parameters = method.parameters();
    if (!(writes || method.name().startsWith("get"))
        || parameters.size() != (writes ? 2 : 1)
        || !parameters.get(0).equals("int")) {
      return Optional.empty();
    }
    boolean bytes = lowering.hierarchy.isSubtype(memory.className(), BYTES);
    String word =
        method.name().length() > 3
            ? method.name().substring(3)
            : bytes ? "byte" : memory.className().replaceAll(".*\\.|Buffer", "");
    Primitive type = Boxes.primitive(word.toLowerCase(Locale.ROOT));
    if (type == null || (writes && !parameters.get(1).equals(type.javaName()))) {
      return Optional.empty();
    }
    Expr given = index(0, Primitive.INT);
    int width = bytes ? type.bytes() : 1;
    Expr index =
        writable(
            writes,
            "java.nio.ReadOnlyBufferException",
            checked(given, ask("limit", Primitive.INT), width));
    Value value;
    if (bytes && host.bytes.needsBytes(memory, type, given)) {
      Value.Array all = elements(BYTES, Primitive.BYTE, null);
      Expr order =
          host.scalar(
              memory,
              HostAccess.numberOf(HostLibrary.result(memory, BYTES, "order")),
              Primitive.INT);
      value =
          host.bytes.access(
              all,
              Build.binary(Operator.ADD, offset(), index),
              type,
              order,
              written(writes, type),
              at);
    } else {
      Value.Array all = elements(bytes ? BYTES : memory.className(), type, null);
      value =
          access(
              all,
              width == 1
                  ? Build.binary(Operator.ADD, offset(), index)
                  : HostBytes.inElements(index, type),
              writes);
    }
    return Optional.of(writes ? memory : value);
  }

  private Optional<Value> ofSegment() {
    boolean writes = method.name().startsWith("set");
    Primitive type =
        !method.name().matches("[gs]et(AtIndex)?")
            ? null
            : Boxes.primitive(
                method.parameters().get(0).replace(LAYOUT + "$Of", "").toLowerCase(Locale.ROOT));
    if (type == null) {
      return Optional.empty();
    }
    lowering.preconditions.dereference(arguments, 0, at);
    if (!(arguments.get(0) instanceof HostObject layout) || layout.isNumbered()) {
      return Optional.of(
          arguments.get(0).equals(Value.Token.BROKEN)
              ? Value.Token.BROKEN
              : lowering.refuse(
                  at,
                  Problem.CONSTRUCT,
                  "a layout that it chooses as it runs",
                  "Name a constant, such as ValueLayout.JAVA_FLOAT."));
    }
    Expr given = index(1, Primitive.LONG);
    boolean counted = method.name().endsWith("AtIndex");
    Expr offset =
        counted
            ? Build.binary(
                Operator.MULTIPLY,
                Build.convert(Primitive.LONG, narrowed(given)),
                Build.convert(Primitive.LONG, Build.integer(type.bytes())))
            : given;
    String readOnly = "java.lang.IllegalArgumentException";
    if (!host.bytes.needsBytes(memory, type, offset)) {
      Value.Array all = elements(HostBytes.SEGMENT, type, layout.route());
      Expr index =
          checked(narrowed(counted ? given : HostBytes.inElements(offset, type)), all.length(), 1);
      return Optional.of(access(all, writable(writes, readOnly, index), writes));
    }
    lowering.scope.classes.put(LAYOUT, true);
    Value.Array all =
        elements(
            HostBytes.SEGMENT, Primitive.BYTE, Route.root(Route.Step.STATIC, LAYOUT, "JAVA_BYTE"));
    Expr index =
        lowering.out.name(
            "offset",
            writable(writes, readOnly, checked(narrowed(offset), all.length(), type.bytes())));
    Expr alignment =
        Build.convert(
            Primitive.INT,
            host.scalar(
                layout, HostLibrary.result(layout, LAYOUT, "byteAlignment"), Primitive.LONG));
    Expr address =
        Build.binary(
            Operator.OR,
            Build.binary(
                Operator.ADD, Build.convert(Primitive.INT, ask("address", Primitive.LONG)), index),
            host.scalar(
                memory,
                memory.route().then(Route.Step.ALIGNMENT, HostBytes.SEGMENT, ""),
                Primitive.INT));
    Expr aligned =
        Build.binary(
            Operator.EQUAL,
            Build.binary(
                Operator.AND, address, Build.binary(Operator.SUBTRACT, alignment, Build.ONE)),
            Build.ZERO);
    Expr order =
        host.scalar(
            layout,
            HostAccess.numberOf(HostLibrary.result(layout, LAYOUT, "order")),
            Primitive.INT);
    return Optional.of(
        host.bytes.access(
            all,
            lowering.require(
                aligned, index, "java.lang.IllegalArgumentException", "Misaligned access", at),
            type,
            order,
            written(writes, type),
            at));
  }

  /** An argument that is free to repeat. It is evaluated before the value that is stored. */
  private Expr index(int position, Primitive type) {
    Expr index = Lowering.as(type, arguments.get(position));
    if (index.isStable()) {
      return index;
    }
    // Naming the int in a long keeps it in sight of the range analysis.
    Expr named =
        lowering.out.name(
            "index",
            index instanceof Expr.Convert widened && widened.operand().type() == Primitive.INT
                ? widened.operand()
                : index);
    if (named instanceof Expr.Get get) {
      host.bytes.remember(get.variable(), index);
    }
    return Build.convert(type, named);
  }

  /** A long index as an int, which is negative if it does not fit. */
  private static Expr narrowed(Expr index) {
    if (index instanceof Expr.Convert widened && widened.operand().type() == Primitive.INT) {
      return widened.operand();
    }
    Expr low = Build.convert(Primitive.INT, index);
    return Build.select(
        Build.binary(Operator.EQUAL, Build.convert(Primitive.LONG, low), index),
        low,
        Build.integer(-1));
  }

  private @Nullable Expr written(boolean writes, Primitive type) {
    return writes ? Lowering.as(type, arguments.get(arguments.size() - 1)) : null;
  }

  private Value access(Value.Array all, Expr index, boolean writes) {
    Expr value = written(writes, (Primitive) all.type().element());
    // The second check only says what the first does, and so the host proves it.
    Expr inside = lowering.arrays.checked(all, index, 1, at);
    if (value == null) {
      return lowering.arrays.at(all, inside, at);
    }
    lowering.arrays.store(all, inside, Value.Scalar.of(value), at);
    return Value.Token.VOID;
  }

  private Expr checked(Expr index, Expr limit, int width) {
    return new Expr.Checked(
        Expr.Checked.Kind.INDEX,
        index,
        limit,
        width,
        lowering.site(OUTSIDE, Site.Message.INDEX, at));
  }

  private Expr writable(boolean writes, String exception, Expr index) {
    return writes
        ? new Expr.Checked(
            Expr.Checked.Kind.HOLDS,
            index,
            Build.invert(ask("isReadOnly", Primitive.BOOLEAN)),
            1,
            lowering.site(exception, Site.Message.NONE, at))
        : index;
  }

  private Expr offset() {
    return lowering.out.atom(
        "offset",
        host.scalar(memory, memory.route().then(Route.Step.OFFSET, BUFFER, ""), Primitive.INT));
  }

  private Expr ask(String name, Primitive type) {
    String owner = memory.className().equals(HostBytes.SEGMENT) ? HostBytes.SEGMENT : BUFFER;
    return lowering.out.atom(
        name, host.scalar(memory, HostLibrary.result(memory, owner, name), type));
  }

  private Value.Array elements(String owner, Primitive type, @Nullable Route layout) {
    var route =
        new Route(Route.Step.ELEMENTS, memory.route(), owner, type.javaName(), List.of(), layout);
    return (Value.Array) host.ask(memory, route, new ArrayType(type), at);
  }
}
