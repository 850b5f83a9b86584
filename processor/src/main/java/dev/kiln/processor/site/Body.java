package dev.kiln.processor.site;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.model.KernelForm;
import dev.kiln.processor.model.Parameter.Role;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The parameters and variables of a method that is being written, and short ways to its nodes. */
final class Body {
  final Position at;
  private final Supplier<Position> positions;
  final List<KernelForm.Place> places = new ArrayList<>();
  private final List<Local> parameters = new ArrayList<>();
  private final List<Integer> reassigned = new ArrayList<>();
  private int numbers;

  /**
   * The captured variables have the first numbers.
   *
   * @param positions gives the call's place with a new serial number, by which passes tell accesses
   *     apart
   */
  Body(Supplier<Position> positions, int captured) {
    this.positions = positions;
    at = positions.get();
    numbers = captured;
  }

  void capture(List<Local> captured) {
    captured.forEach(local -> parameter(local, roleOf(local.type()), List.of()));
  }

  Node index(String name) {
    return parameter(name, Primitive.INT, Role.INDEX, List.of());
  }

  Node argument(String name, Type type) {
    return parameter(name, type, roleOf(type), List.of());
  }

  Node parameter(String name, Type type, Role role, List<Integer> shape) {
    return parameter(new Local(numbers++, name, type), role, shape);
  }

  private Node parameter(Local local, Role role, List<Integer> shape) {
    places.add(new KernelForm.Place(parameters.size(), role, shape));
    parameters.add(local);
    return new Node.Name(local);
  }

  private static Role roleOf(Type type) {
    if (type instanceof ArrayType array) {
      return array.leaf().isValue() ? Role.ARRAY : Role.OBJECT;
    }
    return type instanceof ClassType ? Role.OBJECT : Role.VALUE;
  }

  /** Declares a variable at the end of some statements. */
  Node declare(List<Node> statements, String name, Type type, Node value) {
    var local = new Local(numbers++, name, type);
    statements.add(new Node.Declare(local, value, at));
    return new Node.Name(local);
  }

  Node variable(List<Node> statements, String name, Type type, Node value) {
    reassigned.add(numbers);
    return declare(statements, name, type, value);
  }

  /** A loop from zero, whose body is made from its counter. */
  void repeat(List<Node> statements, Node times, UnaryOperator<Node> body) {
    Node counter = variable(statements, "step", Primitive.INT, number(0));
    Node test = binary(counter, Operator.LESS, times);
    statements.add(
        new Node.Loop(numbers++, true, test, body.apply(counter), increment(counter), 0));
  }

  Node increment(Node variable) {
    return assign(variable, binary(variable, Operator.ADD, number(1)));
  }

  Node assign(Node target, Node value) {
    return new Node.Assign(target, value, positions.get());
  }

  Node element(Node array, Node index) {
    return new Node.Element(array, index, positions.get());
  }

  Node binary(Node left, Operator operator, Node right) {
    return new Node.Binary(operator, left, right, at);
  }

  Node choose(Type type, Node test, Node then, Node otherwise) {
    return new Node.Conditional(type, test, then, otherwise, at);
  }

  Node call(MethodRef method, Node... arguments) {
    return new Node.Call(method, method.owner(), null, List.of(arguments), false, at);
  }

  Node apply(Operand function, List<Node> arguments) {
    MethodRef method = function.method();
    return new Node.Call(method, method.owner(), function.value(), arguments, true, at);
  }

  static Node when(Node test, Node then) {
    return new Node.If(test, then, new Node.Block(List.of()));
  }

  static Node number(int value) {
    return new Node.Literal(Constant.of(value));
  }

  static Node truth(boolean value) {
    return new Node.Literal(new Constant(Primitive.BOOLEAN, value ? 1 : 0));
  }

  SiteKernel finish(KernelForm form, Type result, List<Node> statements) {
    var ref = new MethodRef(at.owner(), "<kernel>" + form.name(), List.of());
    return new SiteKernel(
        form,
        new Method(
            ref, false, null, parameters, result, new Node.Block(statements), reassigned, at),
        null);
  }
}
