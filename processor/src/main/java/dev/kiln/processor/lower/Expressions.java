package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Lowers expressions. */
final class Expressions {
  private final Lowering lowering;

  Expressions(Lowering lowering) {
    this.lowering = lowering;
  }

  Value lower(Node node) {
    if (node instanceof Node.Name name) {
      return lowering.frame.read(name.local());
    } else if (node instanceof Node.Literal literal) {
      return Value.Scalar.of(new Expr.Literal(literal.value()));
    } else if (node instanceof Node.Binary binary) {
      return binary(binary);
    } else if (node instanceof Node.Element element) {
      List<Value> parts = lowering.values(List.of(element.array(), element.index()));
      return parts.get(0) instanceof Value.Array array
          ? lowering.arrays.element(array, Lowering.as(Primitive.INT, parts.get(1)), element.at())
          : Value.Token.BROKEN;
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
      return lowering.value(length.array()) instanceof Value.Array array
          ? Value.Scalar.of(lowering.preconditions.length(array, length.at()))
          : Value.Token.BROKEN;
    } else if (node instanceof Node.Field field) {
      return new Fields(lowering).read(field);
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
      return lowering.preconditions.present(lowering.value(checked.value()), checked.at());
    } else if (node instanceof Node.NewArray created) {
      return lowering.allocations.zeroed(created);
    } else if (node instanceof Node.ArrayLiteral literal) {
      return lowering.allocations.filled(literal);
    } else if (node instanceof Node.Construct made) {
      List<Value> parts = lowering.values(made.components());
      return Value.Scalar.of(
          new Expr.Construct(
              made.type(),
              IntStream.range(0, parts.size())
                  .mapToObj(
                      i ->
                          lowering.present(
                              made.type().components().get(i).type(),
                              parts.get(i),
                              lowering.frame.method.at()))
                  .toList()));
    } else if (node instanceof Node.Lambda lambda) {
      return new Value.Closure(lambda, lowering.frame);
    } else if (node instanceof Node.Apply apply) {
      return lowering.calls.apply(apply);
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

  /** A kernel's receiver becomes an input only here, where a record or an enum is used whole. */
  private Value self() {
    Type type = lowering.frame.method.self();
    return lowering.frame.self.equals(Value.Token.RECEIVER) && type != null && type.isValue()
        ? lowering.scope.input("self", type, Input.Source.RECEIVER, "", "", Input.Buffer.COPIED)
        : lowering.frame.self;
  }

  private Value primitive(Node operand, UnaryOperator<Expr> operation) {
    return lowering.value(operand) instanceof Value.Scalar scalar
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
      return Value.Scalar.of(
          lowering.out.lazy(
              node.operator(),
              left,
              lowering.out.capture(() -> lowering.scalar(node.right(), Primitive.BOOLEAN))));
    }
    List<Value> operands = lowering.values(List.of(node.left(), node.right()));
    Value left = operands.get(0);
    Value right = operands.get(1);
    if (left instanceof Value.Scalar constant && constant.type() instanceof EnumType type) {
      right = lowering.checked(type, right, node.at());
    } else if (!left.equals(Value.Token.BROKEN)
        && !(left instanceof Value.Scalar scalar && scalar.type() instanceof Primitive)) {
      // Only generic code gets here, since the front end refuses the rest.
      return lowering.refuse(
          node.at(),
          Problem.CONSTRUCT,
          "the identity of a record or an array",
          "Compare components or elements.");
    }
    return operate(node.operator(), left, right, node.at());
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
    Emitter out = lowering.out;
    Expr test = lowering.scalar(node.test(), Primitive.BOOLEAN);
    Emitter.Captured<Value> then = out.capture(() -> lowering.value(node.then()));
    Emitter.Captured<Value> otherwise = out.capture(() -> lowering.value(node.otherwise()));
    Type type = node.type();
    if (type.isValue()
        && then.value().presence().isCertain()
        && otherwise.value().presence().isCertain()) {
      return new Value.Scalar(
          out.choose(
              test,
              new Emitter.Captured<>(then.statements(), Lowering.as(type, then.value())),
              new Emitter.Captured<>(otherwise.statements(), Lowering.as(type, otherwise.value()))),
          type);
    }
    Slot slot = Slot.declare(lowering, "chosen", type, false);
    Function<Emitter.Captured<Value>, List<Stmt>> side =
        value ->
            Walk.concat(
                value.statements(), out.statements(() -> slot.write(value.value(), node.at())));
    out.emit(new Stmt.If(test, side.apply(then), side.apply(otherwise)));
    return slot.read();
  }
}
