package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.H_INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import dev.kiln.processor.tree.Nodes;
import java.lang.invoke.LambdaMetafactory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** Translates {@code invokedynamic}: lambdas, concatenations and switches on patterns. */
final class CallSites {
  private static final MethodRef EQUALS =
      new MethodRef("java.lang.Object", "equals", List.of("java.lang.Object"));

  private final MethodScope scope;
  private final Stack stack;
  private final Position at;

  CallSites(MethodScope scope, Stack stack, Position at) {
    this.scope = scope;
    this.stack = stack;
    this.at = at;
  }

  void link(Symbol.Dynamic site) {
    List<Type> types = scope.linkage.parameters(site.descriptor());
    Type result = scope.linkage.result(site.descriptor());
    List<Operand> operands = stack.pop(types.size());
    List<Node> values = new ArrayList<>();
    operands.forEach(operand -> values.add(operand.as(types.get(values.size()))));
    Node node =
        switch (site.bootstrap().owner()) {
          case "java.lang.invoke.StringConcatFactory" ->
              // Unlike a chain of appends, it calls toString only once it has all the values.
              types.stream()
                      .allMatch(type -> type instanceof Primitive || type.equals(ClassType.STRING))
                  ? concatenation(site, types, values)
                  : named(
                      types,
                      values,
                      locals ->
                          concatenation(
                              site, types, locals.stream().<Node>map(Node.Name::new).toList()));
          case "java.lang.invoke.LambdaMetafactory" ->
              named(types, values, locals -> lambda(site, locals, result));
          case "java.lang.runtime.SwitchBootstraps" ->
              named(types, values, locals -> choice(site, locals.get(0), locals.get(1)));
          default ->
              scope.refuse(
                  "a call that " + site.bootstrap().owner() + " links while the program runs",
                  "Call a method that is written in Java.");
        };
    if (result.equals(Marker.VOID)) {
      stack.emit(node);
    } else {
      stack.push(node, result, at);
    }
  }

  private Local local(String name, Type type) {
    Variable variable = scope.variables.fresh(name);
    variable.type = type;
    return variable.local();
  }

  /** An expression on variables that hold some values. */
  private Node named(List<Type> types, List<Node> values, Function<List<Local>, Node> use) {
    List<Local> locals = types.stream().map(type -> local("value", type)).toList();
    List<Node> declarations = new ArrayList<>();
    locals.forEach(
        local -> declarations.add(new Node.Declare(local, values.get(declarations.size()), at)));
    return locals.isEmpty()
        ? use.apply(locals)
        : new Node.Sequence(declarations, use.apply(locals));
  }

  private Node concatenation(Symbol.Dynamic site, List<Type> types, List<Node> values) {
    Iterator<Object> constants = site.arguments().iterator();
    String recipe = constants.hasNext() ? (String) constants.next() : "\1".repeat(values.size());
    List<Node> parts = new ArrayList<>();
    int next = 0;
    for (String piece : recipe.split("(?=[\1\2])|(?<=[\1\2])", -1)) {
      if (piece.equals("\1")) {
        parts.add(Members.textPart(types.get(next), values.get(next++)));
      } else if (!piece.isEmpty()) {
        parts.add(new Node.Text(piece.equals("\2") ? constants.next().toString() : piece));
      }
    }
    return new Node.Concat(parts, at);
  }

  private Node lambda(Symbol.Dynamic site, List<Local> captured, Type type) {
    // The factory's longer form has flags, and after them the number of further interfaces.
    if (site.arguments().size() > 4
        && site.arguments().get(3) instanceof Integer flags
        && (flags & LambdaMetafactory.FLAG_MARKERS) != 0
        && !site.arguments().get(4).equals(0)) {
      return scope.refuse("a lambda of several interfaces", "Declare one that extends them.");
    }
    var handle = (Symbol.Handle) site.arguments().get(1);
    String erased = ((Symbol.Descriptor) site.arguments().get(0)).text();
    List<Type> exact =
        scope.linkage.parameters(((Symbol.Descriptor) site.arguments().get(2)).text());
    List<Local> parameters =
        scope.linkage.parameters(erased).stream().map(each -> local("argument", each)).toList();
    List<Node> values = new ArrayList<>();
    captured.forEach(local -> values.add(new Node.Name(local)));
    for (int i = 0; i < parameters.size(); i++) {
      Node value = new Node.Name(parameters.get(i));
      values.add(
          exact.get(i).equals(parameters.get(i).type())
              ? value
              : new Node.Downcast(exact.get(i), value, at));
    }
    var members = new Members(scope, stack, at);
    Node call =
        switch (handle.kind()) {
          case H_NEWINVOKESPECIAL -> members.create(handle.target(), values);
          case H_INVOKESTATIC -> members.call(INVOKESPECIAL, handle.target(), null, values);
          default ->
              members.call(
                  handle.kind() == H_INVOKESPECIAL ? INVOKESPECIAL : INVOKEVIRTUAL,
                  handle.target(),
                  values.get(0),
                  values.subList(1, values.size()));
        };
    Type result = scope.linkage.result(erased);
    if (handle.kind() != H_NEWINVOKESPECIAL) {
      call =
          Nodes.resultOfReference(
              call, scope.linkage.result(handle.target().descriptor()), result, at);
    }
    return new Node.Lambda(
        type.javaName(),
        captured,
        parameters,
        result,
        result.equals(Marker.VOID) ? call : new Node.Return(call, at),
        at);
  }

  /** The number of the first label from a restart on that a value matches; -1 for null. */
  private Node choice(Symbol.Dynamic site, Local selector, Local restart) {
    List<Object> labels = site.arguments();
    if (selector.type() instanceof Primitive type) {
      // Without preview features, this is a record's component, which every label matches.
      return labels.stream()
              .allMatch(
                  label ->
                      label instanceof Symbol.Dynamic wanted
                          && wanted.bootstrap().name().equals("primitiveClass")
                          && scope.linkage.type(wanted.name()).equals(type))
          ? new Node.Name(restart)
          : scope.refuse("a pattern on a primitive", "Use if.");
    }
    Node value = new Node.Name(selector);
    Node chosen = number(labels.size());
    for (int i = labels.size() - 1; i >= 0; i--) {
      Node due = new Node.Binary(Operator.LESS_EQUAL, new Node.Name(restart), number(i), at);
      Node test =
          new Node.Binary(
              Operator.AND_THEN, due, matches(value, selector.type(), labels.get(i)), at);
      chosen = new Node.Conditional(Primitive.INT, test, number(i), chosen, at);
    }
    return new Node.Conditional(
        Primitive.INT, new Node.Same(value, new Node.Null(), at), number(-1), chosen, at);
  }

  private Node matches(Node value, Type type, Object label) {
    if (label instanceof Symbol.Descriptor wanted) {
      return new Node.InstanceOf(value, scope.linkage.type(wanted.text()), at);
    } else if (label instanceof String name && type instanceof EnumType) {
      return isConstant(value, type, name);
    } else if (label instanceof String text) {
      return new Node.Call(EQUALS, EQUALS.owner(), new Node.Text(text), List.of(value), true, at);
    } else if (label instanceof Symbol.Dynamic constant) {
      // This is EnumDesc.of(ClassDesc.of(name), constant).
      var owner = (Symbol.Dynamic) constant.arguments().get(1);
      return isConstant(
          value,
          scope.linkage.named((String) owner.arguments().get(1)),
          (String) constant.arguments().get(2));
    }
    return new Node.Binary(Operator.EQUAL, value, new Node.Literal(Constant.of(label)), at);
  }

  private Node isConstant(Node value, Type type, String name) {
    return type instanceof EnumType constants && constants.constants().contains(name)
        ? new Node.Same(value, new Node.Ordinal(constants, constants.constants().indexOf(name)), at)
        : Booleans.FALSE;
  }

  private static Node number(int value) {
    return new Node.Literal(Constant.of(value));
  }
}
