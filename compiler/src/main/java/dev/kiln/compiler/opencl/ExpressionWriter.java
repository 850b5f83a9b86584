package dev.kiln.compiler.opencl;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.plan.Guards;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Prints the expressions of one function. */
final class ExpressionWriter implements Expr.Visitor<Code> {
  final Merges merges = new Merges();
  private final SourceFile file;
  private final Names names;
  private final boolean fast;

  ExpressionWriter(SourceFile file, Names names, boolean fast) {
    this.file = file;
    this.names = names;
    this.fast = fast;
  }

  String name(Variable variable) {
    return names.of(variable, variable.name());
  }

  String name(Memory memory) {
    return names.of(memory, memory.name());
  }

  String name(Expr.Host host) {
    return names.of(host, host.name());
  }

  String rows(Memory memory) {
    return names.of(List.of(memory, "rows"), memory.name() + "_rows");
  }

  /** The text where no cast to int is needed, as in the value of an int variable. */
  String text(Expr expression) {
    return expression instanceof Expr.Id id ? id(id).text() : code(expression).text();
  }

  Code code(Expr expression) {
    return expression.accept(this);
  }

  @Override
  public Code visit(Expr.Get get) {
    return Code.primary(name(get.variable()));
  }

  @Override
  public Code visit(Expr.Literal literal) {
    return Literals.of(literal.value());
  }

  @Override
  public Code visit(Expr.Host host) {
    return Code.primary(name(host));
  }

  @Override
  public Code visit(Expr.Id id) {
    return id(id).cast("int");
  }

  @Override
  public Code visit(Expr.Negate negate) {
    return code(negate.operand()).prefixed("-");
  }

  @Override
  public Code visit(Expr.Invert invert) {
    return code(invert.operand()).prefixed(invert.type().equals(Primitive.BOOLEAN) ? "!" : "~");
  }

  @Override
  public Code visit(Expr.Select select) {
    return new Code(
        test(code(select.test()))
            + " ? "
            + branch(select.then()).within(Code.LOGICAL)
            + " : "
            + branch(select.otherwise()).text(),
        Code.CHOICE);
  }

  /** C widens the two sides of a choice. */
  private Code branch(Expr value) {
    return value.type() == Primitive.BYTE && !(value instanceof Expr.Literal)
        ? widened(code(value))
        : code(value);
  }

  private Code widened(Code narrow) {
    return Code.call(file.support.widened(), List.of(narrow));
  }

  private static String test(Code test) {
    return test.within(test.level() == Code.BITWISE ? Code.COMPARISON : Code.LOGICAL);
  }

  @Override
  public Code visit(Expr.Intrinsic call) {
    List<Code> operands = operands(call);
    Builtin builtin = call.builtin();
    if (builtin.equals(Guards.NOT_BELOW)) {
      return Code.infix(
          operands.get(0).cast("uint"), Operator.GREATER_EQUAL, operands.get(1).cast("uint"));
    }
    return Code.call(
        Builtins.routine(builtin, fast).isPresent()
            ? function(Objects.requireNonNull(file.routines.get(builtin)), false)
            : file.support.builtin(builtin),
        operands);
  }

  @Override
  public Code visit(Expr.Call call) {
    List<Code> operands = operands(call);
    return Code.call(function(call.helper(), fast), operands);
  }

  @Override
  public Code visit(Expr.Component component) {
    return Code.primary(
        code(component.record()).within(Code.PRIMARY)
            + "."
            + file.types.member((RecordType) component.record().type(), component.position()));
  }

  @Override
  public Code visit(Expr.Construct made) {
    String parts = operands(made).stream().map(Code::text).collect(Collectors.joining(", "));
    return new Code(
        "("
            + file.types.of(made.type())
            + (made.type().isVector() ? ") (" + parts + ")" : ") {" + parts + "}"),
        Code.UNARY);
  }

  @Override
  public Code visit(Expr.Row row) {
    return Code.primary(
        rows(row.memory())
            + "[2L * "
            + code(row.pair()).within(Code.UNARY)
            + (row.length() ? " + 1]" : "]"));
  }

  @Override
  public Code visit(Expr.Checked checked) {
    throw new IllegalArgumentException("Not planned: " + checked);
  }

  private List<Code> operands(Expr expression) {
    return expression.operands().stream().map(this::code).toList();
  }

  private String function(Helper helper, boolean approximate) {
    String wanted =
        SourceFile.simpleName(helper.at().owner())
            + "_"
            + helper.at().method().replace("<init>", "new")
            + (approximate ? "_fast" : "");
    return file.require(
        List.of(helper, approximate, file.outlined.isEmpty()),
        () -> file.names.global(wanted),
        name -> new FunctionWriter(file, approximate).helper(name, helper));
  }

  private static Code id(Expr.Id id) {
    return Code.primary(
        "get_" + id.kind().name().toLowerCase(Locale.ROOT) + "(" + id.dimension() + ")");
  }

  @Override
  public Code visit(Expr.Load load) {
    if (!isVector(load.memory(), load.type())) {
      return Code.primary(name(load.memory()) + "[" + text(load.index()) + "]");
    }
    if (load.alignment() > 1 && load.alignment() < lanes(load.type())) {
      return Code.call(
          new Pieces(file, load.memory(), load.type(), load.alignment()).load(),
          List.of(address(load.memory(), load.index())));
    }
    return load.alignment() > 1
        ? vector(
            load.memory(),
            load.index(),
            load.type(),
            load.memory().space() == Memory.Space.CONSTANT ? "" : "const ")
        : Code.call(
            "vload" + lanes(load.type()),
            List.of(Code.primary("0"), address(load.memory(), load.index())));
  }

  static boolean isVector(Memory memory, Type access) {
    return access instanceof RecordType && memory.element() instanceof Primitive;
  }

  static int lanes(Type vector) {
    return ((RecordType) vector).components().size();
  }

  Code vector(Memory memory, Expr index, Type type, String qualifier) {
    return address(memory, index)
        .cast(CTypes.space(memory) + " " + qualifier + file.types.stored(type) + " *")
        .prefixed("*");
  }

  Code address(Memory memory, Expr index) {
    Code base = Code.primary(name(memory));
    return index.equals(Build.ZERO) ? base : Code.infix(base, Operator.ADD, code(index));
  }

  @Override
  public Code visit(Expr.Convert convert) {
    Primitive from = (Primitive) convert.operand().type();
    Primitive to = convert.type();
    Code operand = code(convert.operand());
    if (from.isFloating() && !to.isFloating()) {
      operand = Code.call(file.support.saturation(from, to.promoted()), List.of(operand));
      return to == to.promoted() ? operand : operand.cast(file.types.of(to));
    } else if (from != from.promoted()
        && to == to.promoted()
        && (from != Primitive.CHAR || to.isFloating())) {
      return to == Primitive.INT ? widened(operand) : widened(operand).cast(file.types.of(to));
    } else if (from == from.promoted() && to.bytes() == Short.BYTES) {
      operand =
          Code.call(
              file.support.whole(), List.of(from == Primitive.INT ? operand : operand.cast("int")));
    }
    return operand.cast(file.types.of(to));
  }

  @Override
  public Code visit(Expr.Binary binary) {
    Code code = operation(binary);
    return merges.includes(binary) ? Code.call(file.support.merged(), List.of(code)) : code;
  }

  private Code operation(Expr.Binary binary) {
    if (binary.operator().isComparison()
        && binary.left() instanceof Expr.Get get
        && get.equals(binary.right())
        && get.type() instanceof Primitive type
        && !type.isFloating()) {
      // Clang would warn of it, on the user's standard error.
      return code(Build.binary(binary.operator(), Build.ZERO, Build.ZERO));
    } else if (wraps(binary)) {
      return unsigned(binary).cast(binary.type().javaName());
    }
    Code left = code(binary.left());
    Code right = binary.operator().isShift() ? count(binary) : code(binary.right());
    Type type = binary.type();
    if (type instanceof RecordType vector && !vector.lane().isFloating()) {
      String name = file.types.of(type);
      return Code.call(
          "as_" + name,
          List.of(
              Code.infix(
                  Code.call("as_u" + name, List.of(left)),
                  binary.operator(),
                  Code.call("as_u" + name, List.of(right)))));
    } else if (binary.operator() == Operator.SHIFT_UNSIGNED) {
      return Code.infix(left.cast("u" + type.javaName()), binary.operator(), right)
          .cast(type.javaName());
    }
    Optional<String> function =
        binary.operator().isDivision() ? division(binary) : Optional.empty();
    if (function.isPresent()) {
      return Code.call(function.get(), List.of(left, right));
    }
    return binary.operator() == Operator.SUBTRACT && isIntegerZero(binary.left())
        ? right.prefixed("-")
        : Code.infix(left, binary.operator(), right);
  }

  /** The function for a division that C's operator would get wrong. */
  private Optional<String> division(Expr.Binary binary) {
    Type type = binary.type();
    if (type.contains(Primitive.FLOAT) || type.contains(Primitive.DOUBLE)) {
      return binary.operator() == Operator.REMAINDER ? Optional.of("fmod") : Optional.empty();
    }
    boolean safe =
        binary.plain()
            || (binary.right() instanceof Expr.Literal divisor && divisor.value().bits() != -1);
    return safe
        ? Optional.empty()
        : Optional.of(file.support.integerDivision(binary.operator(), (Primitive) type));
  }

  private Code count(Expr.Binary shift) {
    Expr mask = Build.integer(8 * shift.type().bytes() - 1);
    return code(Build.binary(Operator.AND, shift.right(), mask));
  }

  /** Whether it needs unsigned arithmetic, since C leaves signed overflow undefined. */
  static boolean wraps(Expr expression) {
    return expression instanceof Expr.Binary binary
        && (binary.type().equals(Primitive.INT) || binary.type().equals(Primitive.LONG))
        && switch (binary.operator()) {
          case ADD, SUBTRACT, MULTIPLY -> !binary.plain();
          case SHIFT_LEFT -> true;
          default -> false;
        };
  }

  private Code unsigned(Expr expression) {
    if (!wraps(expression)) {
      return code(expression).cast("u" + expression.type().javaName());
    }
    Expr.Binary binary = (Expr.Binary) expression;
    if (binary.operator() == Operator.SUBTRACT && isIntegerZero(binary.left())) {
      return unsigned(binary.right()).prefixed("-");
    }
    Code right =
        binary.operator().isShift()
            ? count(binary)
            : wraps(binary.right()) ? unsigned(binary.right()) : code(binary.right());
    return Code.infix(unsigned(binary.left()), binary.operator(), right);
  }

  private static boolean isIntegerZero(Expr value) {
    return value.equals(Build.ZERO) || value.equals(Build.zero(Primitive.LONG));
  }
}
