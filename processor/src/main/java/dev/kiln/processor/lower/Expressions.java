package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Lowers expressions. */
final class Expressions {
  private final Lowering lowering;

  Expressions(Lowering lowering) {
    this.lowering = lowering;
  }

  Value lower(Node node) {
    if (node instanceof Node.Name name) {
      return variable(name.local());
    } else if (node instanceof Node.Literal literal) {
      return Value.Scalar.of(new Expr.Literal(literal.value()));
    } else if (node instanceof Node.Binary binary) {
      return binary(binary);
    } else if (node instanceof Node.Element element) {
      return element(element);
    } else if (node instanceof Node.Assign assign) {
      return lowering.assignments.assign(assign, true);
    } else if (node instanceof Node.Update update) {
      return lowering.assignments.update(update, true);
    } else if (node instanceof Node.Call call) {
      return lowering.calls.call(call);
    } else if (node instanceof Node.Cast cast) {
      return primitive(
          cast.operand(), operand -> LibraryCalls.cast(cast.type(), operand, cast.operand()));
    } else if (node instanceof Node.Negate negate) {
      return primitive(negate.operand(), operand -> Build.negate(promoted(operand)));
    } else if (node instanceof Node.Invert invert) {
      return primitive(invert.operand(), operand -> Build.invert(promoted(operand)));
    } else if (node instanceof Node.Conditional conditional) {
      return conditional(conditional);
    } else if (node instanceof Node.Length length) {
      return lowering.arrays.each(
          lowering.value(length.array()),
          length.at(),
          array ->
              array instanceof Deferred
                  ? Deferred.refuse(lowering, length.at())
                  : Value.Scalar.of(
                      array instanceof Value.Cell cell
                          ? Build.integer(cell.length())
                          : array instanceof HostObject objects
                              ? lowering.host.numbers(objects, length.at()).length()
                              : lowering.preconditions.length((Value.Array) array, length.at())));
    } else if (node instanceof Node.Field field) {
      return lowering.fields.read(field);
    }
    return rarer(node);
  }

  private Value rarer(Node node) {
    if (node instanceof Node.Self) {
      return self();
    } else if (node instanceof Node.Ordinal constant) {
      lowering.scope.enums.add(constant.type());
      lowering.preconditions.initialise(
          constant.type().javaName(), new ArrayList<>(), lowering.frame.method.at());
      return new Value.Scalar(Build.integer(constant.ordinal()), constant.type());
    } else if (node instanceof Node.NonNull checked) {
      Value value = lowering.preconditions.present(lowering.value(checked.value()), checked.at());
      if (value instanceof Value.Array array) {
        lowering.discard(Value.Scalar.of(lowering.preconditions.length(array, checked.at())));
      } else {
        lowering.preconditions.dereferenceArray(new ArrayList<>(List.of(value)), checked.at());
      }
      return value;
    } else if (node instanceof Node.NewArray created) {
      return lowering.allocations.zeroed(created);
    } else if (node instanceof Node.ArrayLiteral literal) {
      return lowering.allocations.filled(literal);
    } else if (node instanceof Node.Construct made) {
      return lowering.objects.record(made.type(), lowering.values(made.components()));
    } else if (node instanceof Node.New created) {
      return lowering.objects.create(created);
    } else if (node instanceof Node.Null) {
      return Value.nothing();
    } else if (node instanceof Node.Text text) {
      return new Value.Text(text.value());
    } else if (node instanceof Node.ClassLiteral literal) {
      return new Value.ClassObject(literal.name());
    } else if (node instanceof Node.Concat concat) {
      return concat(concat);
    } else if (node instanceof Node.Same same) {
      return lowering.references.same(same);
    } else if (node instanceof Node.InstanceOf test) {
      return lowering.references.instanceOf(test);
    } else if (node instanceof Node.Downcast cast) {
      return lowering.references.cast(cast);
    } else if (node instanceof Node.Narrow known) {
      return lowering.references.narrow(
          known.type(), lowering.value(known.value()), Presence.CERTAIN, known.at());
    } else if (node instanceof Node.Lambda lambda) {
      lowering.calls.initialise(lambda);
      List<Value> parts = new ArrayList<>(List.of(lowering.frame.self));
      lambda.captured().forEach(local -> parts.add(lowering.hold(variable(local))));
      return new Value.Closure(lambda, lowering.frame.method, parts);
    } else if (node instanceof Node.Switch choice) {
      return new Switches(lowering).lower(choice);
    } else if (node instanceof Node.Sequence sequence) {
      sequence.first().forEach(lowering.statements::lower);
      return lowering.value(sequence.value());
    } else if (node instanceof Node.Asserting asserting) {
      return lowering.scope.input(
          "assertions",
          Primitive.BOOLEAN,
          Input.Source.ASSERTIONS,
          asserting.owner(),
          "",
          Input.Buffer.COPIED);
    } else if (node instanceof Node.Refused refused) {
      return lowering.refuse(
          refused.at(), refused.problem(), refused.details().toArray(String[]::new));
    } else if (node instanceof Node.Erroneous) {
      lowering.scope.erroneous = true;
      return Value.Token.BROKEN;
    }
    throw new IllegalArgumentException("Not an expression: " + node);
  }

  private Value variable(Local local) {
    Value value = lowering.frame.read(local);
    return value == null ? lowering.unreachable() : value;
  }

  private Value element(Node.Element node) {
    List<Value> parts = new ArrayList<>(List.of(lowering.value(node.array())));
    lowering.append(parts, () -> lowering.coerce(Primitive.INT, lowering.value(node.index())));
    lowering.frame.here = node.at();
    return element(parts, node.at());
  }

  /** Reads an element, given the array and the index. */
  Value element(List<Value> parts, Position at) {
    if (parts.get(0) instanceof Value.Choice) {
      parts.replaceAll(lowering::hold);
    }
    Expr index = Lowering.as(Primitive.INT, parts.get(1));
    return lowering.arrays.each(
        parts.get(0),
        at,
        array ->
            array instanceof Deferred
                ? Deferred.refuse(lowering, at)
                : array instanceof Value.Cell cell
                    ? lowering.objectArrays.read(cell, index, at)
                    : array instanceof HostObject objects
                        ? lowering.host.element(objects, index, at)
                        : lowering.arrays.element((Value.Array) array, index, at));
  }

  private Value concat(Node.Concat node) {
    var text = new StringBuilder();
    List<Value> parts = parts(node);
    for (Value part : parts) {
      if (part instanceof Value.Text known) {
        text.append(known.value());
      } else if (part instanceof Value.Scalar scalar
          && scalar.type() instanceof Primitive
          && scalar.presence().isCertain()
          && scalar.expr() instanceof Expr.Literal literal) {
        text.append(text(literal.value()));
      } else {
        return lowering.deferrals.concat(parts, node.at());
      }
    }
    return new Value.Text(text.toString(), !isLiteral(node));
  }

  /** Whether javac joins it, and so makes it the same object as any equal literal. */
  private static boolean isLiteral(Node node) {
    return node instanceof Node.Concat concat
        ? concat.parts().stream().allMatch(Expressions::isLiteral)
        : node instanceof Node.Text || node instanceof Node.Literal;
  }

  /** An object becomes text before the next part runs, since either may affect the other. */
  private List<Value> parts(Node.Concat node) {
    List<Value> parts = new ArrayList<>();
    for (Node next : node.parts()) {
      boolean isInert =
          next instanceof Node.Text || next instanceof Node.Literal || next instanceof Node.Name;
      if (!isInert && parts.stream().anyMatch(Expressions::hasToString)) {
        parts = new ArrayList<>(List.of(lowering.deferrals.concat(parts, node.at())));
      }
      lowering.append(parts, () -> lowering.value(next));
    }
    return parts;
  }

  private static boolean hasToString(Value part) {
    return part.asChoice().options().stream()
        .map(Value.Option::value)
        .anyMatch(
            one ->
                one instanceof Value.Scalar scalar
                    ? !(scalar.type() instanceof Primitive)
                    : one instanceof Value.Compound object
                        && !object.className().equals(Deferred.STRING));
  }

  static String text(Constant value) {
    return switch (value.type()) {
      case BOOLEAN -> String.valueOf(value.bits() != 0);
      case CHAR -> String.valueOf((char) value.bits());
      case FLOAT -> String.valueOf((float) value.real());
      case DOUBLE -> String.valueOf(value.real());
      default -> String.valueOf(value.bits());
    };
  }

  /** A kernel's receiver becomes an input only here, where a record or an enum is used whole. */
  private Value self() {
    Type type = lowering.rootSelf;
    return lowering.frame.self.equals(Value.Token.RECEIVER) && type != null
        ? rootValue(type)
        : lowering.frame.self;
  }

  Value rootValue(Type type) {
    return lowering.scope.input("self", type, Input.Source.RECEIVER, "", "", Input.Buffer.COPIED);
  }

  private Value primitive(Node operand, UnaryOperator<Expr> operation) {
    return lowering.unboxed(lowering.value(operand)) instanceof Value.Scalar scalar
            && scalar.type() instanceof Primitive
        ? Value.Scalar.of(operation.apply(scalar.expr()))
        : Value.Token.BROKEN;
  }

  private static Expr promoted(Expr value) {
    return Build.convert(((Primitive) value.type()).promoted(), value);
  }

  private Value binary(Node.Binary node) {
    if (node.operator().isLazy()) {
      Expr left = lowering.scalar(node.left(), Primitive.BOOLEAN);
      if (left instanceof Expr.Literal) {
        return Value.Scalar.of(
            left.equals(Build.TRUE) == (node.operator() == Operator.AND_THEN)
                ? lowering.scalar(node.right(), Primitive.BOOLEAN)
                : left);
      }
      return Value.Scalar.of(
          lowering.out.lazy(
              node.operator(),
              left,
              lowering.inBranch(
                  () ->
                      lowering.out.capture(
                          () -> lowering.scalar(node.right(), Primitive.BOOLEAN)))));
    }
    List<Value> operands = new ArrayList<>(List.of(lowering.unboxed(lowering.value(node.left()))));
    lowering.append(operands, () -> lowering.unboxed(lowering.value(node.right())));
    return operate(node.operator(), operands.get(0), operands.get(1), node.at());
  }

  /** Applies an operator with Java's promotions and checks. */
  Value operate(Operator operator, Value first, Value second, Position at) {
    if (!(first instanceof Value.Scalar a
        && a.expr().type() instanceof Primitive leftType
        && second instanceof Value.Scalar b
        && b.expr().type() instanceof Primitive rightType)) {
      return Value.Token.BROKEN;
    }
    Primitive type = operator.isShift() ? leftType.promoted() : leftType.promotedWith(rightType);
    Expr right = Build.convert(operator.isShift() ? Primitive.INT : type, b.expr());
    if (operator.isDivision()
        && !type.isFloating()
        && !(right instanceof Expr.Literal literal && literal.value().bits() != 0)) {
      right =
          new Expr.Checked(
              Expr.Checked.Kind.DIVISOR,
              right,
              Build.zero(type),
              1,
              lowering.site("java.lang.ArithmeticException", "/ by zero", at));
    }
    return Value.Scalar.of(Build.binary(operator, Build.convert(type, a.expr()), right));
  }

  private Value conditional(Node.Conditional node) {
    Expr test = lowering.scalar(node.test(), Primitive.BOOLEAN);
    Supplier<Value> then = () -> lowering.coerce(node.type(), lowering.value(node.then()));
    Supplier<Value> otherwise =
        () -> lowering.coerce(node.type(), lowering.value(node.otherwise()));
    if (test instanceof Expr.Literal) {
      return (test.equals(Build.TRUE) ? then : otherwise).get();
    }
    return new Branches(lowering).add(test, then).add(Build.TRUE, otherwise).join(node.at());
  }
}
