package dev.kiln.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * Writes the virtual calls of a record or an enum as methods of its own. One stands for each method
 * of its interfaces, and for each that a constant overrides. So lowering needs only a value's type
 * to find what runs, and the hash of the class covers the choice.
 */
final class Bridges {
  /** A method, and those that it calls. */
  record Bridge(Method method, List<MethodRef> callees) {}

  private final Javac javac;
  private final TypeReader types;
  private final Members members;
  private final TypeElement owner;
  private final Type type;

  /** The constants of an enum that have a body. */
  private final Map<Node, TypeElement> bodies = new LinkedHashMap<>();

  Bridges(Javac javac, TypeReader types, Members members, TreePath path) {
    this.javac = javac;
    this.types = types;
    this.members = members;
    owner = (TypeElement) javac.trees.getElement(path);
    type = types.read(owner).orElseThrow();
    for (Tree member : ((ClassTree) path.getLeaf()).getMembers()) {
      if (type instanceof EnumType constants
          && member instanceof VariableTree constant
          && constants.constants().contains(constant.getName().toString())
          && constant.getInitializer() instanceof NewClassTree created
          && created.getClassBody() != null
          && javac.trees.getElement(TreePath.getPath(path, created.getClassBody()))
              instanceof TypeElement body) {
        int ordinal = constants.constants().indexOf(constant.getName().toString());
        bodies.put(new Node.Ordinal(constants, ordinal), body);
      }
    }
  }

  /** The bridge for a method that the type has; empty if it needs none, or can have none. */
  Optional<Bridge> of(ExecutableElement method, boolean marked, Position at) {
    MethodRef ref = members.ref(method).in(members.name(Members.topLevel(owner)), type.javaName());
    ExecutableElement common = members.dispatch(owner, method);
    boolean declared = TypeReader.ownerOf(common).equals(owner);
    Map<Node, MethodRef> overrides = overrides(common);
    var signature = (ExecutableType) javac.types.asMemberOf((DeclaredType) owner.asType(), method);
    List<Local> parameters = new ArrayList<>();
    for (TypeMirror parameter : signature.getParameterTypes()) {
      types
          .read(parameter)
          .ifPresent(t -> parameters.add(new Local(parameters.size(), "argument", t)));
    }
    Type result = types.read(signature.getReturnType()).orElse(null);
    if (result == null
        || parameters.size() < signature.getParameterTypes().size()
        || (overrides.isEmpty() && members.ref(common).equals(ref))) {
      return Optional.empty();
    }
    List<MethodRef> callees = new ArrayList<>();
    Node body = null;
    if (!common.getModifiers().contains(Modifier.ABSTRACT) || overrides.isEmpty()) {
      MethodRef target = members.ref(common);
      callees.add(declared && !overrides.isEmpty() ? target.bridged() : target);
      body = forward(callees.get(0), type.javaName(), new Node.Self(), parameters, result, at);
    }
    for (Map.Entry<Node, MethodRef> override : overrides.entrySet()) {
      callees.add(override.getValue());
      body =
          ifConstant(
              override.getKey(),
              forward(
                  override.getValue(),
                  override.getValue().owner(),
                  override.getKey(),
                  parameters,
                  result,
                  at),
              body,
              at);
    }
    return Optional.ofNullable(body)
        .map(
            known ->
                new Bridge(
                    new Method(ref, marked, false, type, parameters, result, known, List.of(), at),
                    callees));
  }

  private Map<Node, MethodRef> overrides(ExecutableElement common) {
    Map<Node, MethodRef> overrides = new LinkedHashMap<>();
    bodies.forEach(
        (constant, body) -> {
          ExecutableElement own = members.dispatch(body, common);
          if (TypeReader.ownerOf(own).equals(body)) {
            overrides.put(constant, members.ref(own));
          }
        });
    return overrides;
  }

  private static Node forward(
      MethodRef target,
      String via,
      Node receiver,
      List<Local> parameters,
      Type result,
      Position at) {
    List<Node> arguments = parameters.stream().<Node>map(Node.Name::new).toList();
    Node call = new Node.Call(target, via, receiver, arguments, false, at);
    return result.equals(Marker.VOID) ? call : new Node.Return(call, at);
  }

  private static Node ifConstant(Node constant, Node then, @Nullable Node otherwise, Position at) {
    return otherwise == null
        ? then
        : new Node.If(
            new Node.Binary(Operator.EQUAL, new Node.Self(), constant, at), then, otherwise);
  }
}
