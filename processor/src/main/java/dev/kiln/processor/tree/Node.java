package dev.kiln.processor.tree;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An expression or a statement. */
public sealed interface Node {

  /** A primitive constant. */
  record Literal(Constant value) implements Node {}

  /** A constant string. */
  record Text(String value) implements Node {}

  /** {@code null}. */
  record Null() implements Node {}

  /** {@code Type.class}. */
  record ClassLiteral(String name) implements Node {}

  /** The parts as one string. A primitive part has its own type, such as {@code char}. */
  record Concat(List<Node> parts, Position at) implements Node {}

  /** {@code ==} on references. */
  record Same(Node left, Node right, Position at) implements Node {}

  /** {@code value instanceof type}. */
  record InstanceOf(Node value, Type type, Position at) implements Node {}

  /** A reference that is known to be an instance of that type. */
  record Narrow(Type type, Node value, Position at) implements Node {}

  /**
   * A cast of a reference, which can fail.
   *
   * @param promised what generics say it is; only that tells which code an object of the host's has
   */
  record Downcast(Type type, Type promised, Node value, Position at) implements Node {
    public Downcast(Type type, Node value, Position at) {
      this(type, type, value, at);
    }
  }

  /**
   * A new object or record. An inner member class takes its outer instance as its first argument.
   *
   * @param captured fields that are set before the constructor runs, for what a local class in
   *     source code uses of its surroundings
   */
  record New(MethodRef constructor, List<Node> arguments, Map<FieldRef, Node> captured, Position at)
      implements Node {}

  /** {@code throw exception}. */
  record Raise(Node exception, Position at) implements Node {}

  /** A try statement, whose resources are already written out. */
  record Try(Node body, List<Catch> catches, @Nullable Node finalizer, Position at)
      implements Node {}

  /** A catch clause for any of some classes. */
  record Catch(List<String> classes, Local exception, Node body) {}

  /** An enum constant. */
  record Ordinal(EnumType type, int ordinal) implements Node {}

  /** A local variable or a parameter. */
  record Name(Local local) implements Node {}

  /** {@code this}. */
  record Self() implements Node {}

  /** A field; static if it has no receiver. */
  record Field(FieldRef field, @Nullable Node receiver, Position at) implements Node {}

  /** {@code array[index]}. */
  record Element(Node array, Node index, Position at) implements Node {}

  /** {@code array.length}. */
  record Length(Node array, Position at) implements Node {}

  /** The value, which throws if it is null. */
  record NonNull(Node value, Position at) implements Node {}

  /** {@code -operand}. */
  record Negate(Node operand) implements Node {}

  /** {@code !operand} or {@code ~operand}. */
  record Invert(Node operand) implements Node {}

  /** An operator on operands that are not yet promoted. */
  record Binary(Operator operator, Node left, Node right, Position at) implements Node {}

  /** A cast between primitives. */
  record Cast(Primitive type, Node operand) implements Node {}

  /** {@code test ? then : otherwise}. */
  record Conditional(Type type, Node test, Node then, Node otherwise, Position at)
      implements Node {}

  /** {@code target = value}. */
  record Assign(Node target, Node value, Position at) implements Node {}

  /**
   * A compound assignment, an increment or a decrement.
   *
   * @param type that of the target in this place, which a generic field does not declare
   */
  record Update(Type type, Node target, Operator operator, Node value, boolean postfix, Position at)
      implements Node {}

  /** {@code new T[a][b]}. */
  record NewArray(ArrayType type, List<Node> lengths, Position at) implements Node {}

  /** {@code {a, b}}. */
  record ArrayLiteral(ArrayType type, List<Node> elements, Position at) implements Node {}

  /** A record with these components; no constructor runs. */
  record Construct(RecordType type, List<Node> components) implements Node {}

  /**
   * A call of a method, or of a constructor from another.
   *
   * @param via the class that the call names, which may inherit the method
   */
  record Call(
      MethodRef method,
      String via,
      @Nullable Node receiver,
      List<Node> arguments,
      boolean virtual,
      Position at)
      implements Node {}

  /**
   * A lambda or a method reference. Its body is a statement.
   *
   * @param type its functional interface
   * @param captured the variables from outside it that it uses
   */
  record Lambda(
      String type,
      List<Local> captured,
      List<Local> parameters,
      Type result,
      Node body,
      Position at)
      implements Node {}

  /** Statements, and then a value. */
  record Sequence(List<Node> first, Node value) implements Node {}

  /** Code that cannot be translated. It is an error only if a kernel reaches it. */
  record Refused(Problem problem, List<String> details, Position at) implements Node {}

  /** Code for which javac reports an error of its own. */
  record Erroneous() implements Node {}

  /** Statements in order. */
  record Block(List<Node> statements) implements Node {}

  /** A variable's declaration. */
  record Declare(Local local, @Nullable Node value, Position at) implements Node {}

  /** An if statement. */
  record If(Node test, Node then, Node otherwise) implements Node {}

  /**
   * Any loop. One that does not test first is a do statement.
   *
   * @param unroll how many iterations to unroll: -1 for all, 0 if the source does not say
   */
  record Loop(int label, boolean testFirst, Node test, Node body, Node step, int unroll)
      implements Node {}

  /** A statement that a break can leave. */
  record Labelled(int label, String name, Node body) implements Node {}

  /** Leaves a labelled statement, a loop or a switch; with a value, it is a yield. */
  record Break(int label, @Nullable Node value, Position at) implements Node {}

  /** Starts a loop's next iteration. */
  record Continue(int label) implements Node {}

  /** A switch whose cases fall through. It is a statement if its type is void. */
  record Switch(int label, Type type, Node selector, List<Case> cases, Position at)
      implements Node {}

  /** A group of labels in a switch, and its statements. */
  record Case(List<Node> labels, boolean isDefault, List<Node> statements) {}

  /** A return from the method or lambda. */
  record Return(@Nullable Node value, Position at) implements Node {}

  /** Whether assertions are enabled in a top-level class. */
  record Asserting(String owner) implements Node {}
}
