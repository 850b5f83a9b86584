package dev.kiln.processor.front;

import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeMirror;

/** Translates one method, or a record's constructor into a method that returns the record. */
final class MethodTranslator {
  private final MethodScope scope;

  MethodTranslator(MethodScope scope) {
    this.scope = scope;
  }

  Method translate(TreePath path, boolean marked, boolean hasInitialiser) {
    ExecutableElement method = scope.method;
    MethodTree tree = (MethodTree) path.getLeaf();
    Position at = scope.at(path);
    List<Local> parameters = new ArrayList<>();
    for (VariableTree parameter : tree.getParameters()) {
      parameters.add(
          scope.declare(Objects.requireNonNull(scope.element(new TreePath(path, parameter)))));
    }
    Type owner = scope.type(scope.owner.asType());
    boolean constructor = method.getKind() == ElementKind.CONSTRUCTOR;
    boolean onValue =
        !constructor && owner.isValue() && !method.getModifiers().contains(Modifier.STATIC);
    Node body;
    try {
      body = body(path, parameters, at);
    } catch (StackOverflowError e) {
      body = scope.refuse(path, Problem.TOO_LARGE, "This method is nested too deeply");
    } catch (RuntimeException e) {
      body = scope.refuse(path, Problem.CRASH, e.toString());
    }
    return new Method(
        scope.members.ref(method),
        marked,
        hasInitialiser && (constructor || method.getModifiers().contains(Modifier.STATIC)),
        onValue ? owner : null,
        List.copyOf(parameters),
        constructor ? owner : scope.type(method.getReturnType()),
        body,
        List.copyOf(scope.reassigned),
        at);
  }

  private Node body(TreePath path, List<Local> parameters, Position at) {
    ExecutableElement method = scope.method;
    MethodTree tree = (MethodTree) path.getLeaf();
    boolean constructor = method.getKind() == ElementKind.CONSTRUCTOR;
    List<TypeMirror> signature =
        new ArrayList<>(List.of(constructor ? scope.owner.asType() : method.getReturnType()));
    method.getParameters().forEach(parameter -> signature.add(parameter.asType()));
    for (TypeMirror type : signature) {
      if (scope.types.read(type).isEmpty()) {
        return scope.refuseType(path, type);
      }
    }
    if (method.isVarArgs() && parameters.get(parameters.size() - 1).type() == Marker.GENERIC) {
      return scope.refuse(path, Problem.CONSTRUCT, "generic variable arguments", "Take an array.");
    } else if (method.getModifiers().contains(Modifier.SYNCHRONIZED)) {
      return scope.refuse(path, Problem.CONSTRUCT, "a lock", "Use Atomics or a barrier.");
    } else if (constructor) {
      return construct(path, parameters, at);
    }
    return tree.getBody() != null
        ? scope.statement(path, tree.getBody())
        : scope.refuse(
            path,
            Problem.CONSTRUCT,
            "a method without a body",
            "Give it one in the class of the kernel.");
  }

  private Node construct(TreePath path, List<Local> parameters, Position at) {
    RecordType record = (RecordType) scope.type(scope.owner.asType());
    List<Node> statements = new ArrayList<>();
    for (RecordType.Component component : record.components()) {
      Local field = scope.temporary(component.name(), component.type());
      scope.fields.put(component.name(), field);
      statements.add(new Node.Declare(field, zero(component.type()), at));
    }
    Node body = scope.statement(path, ((MethodTree) path.getLeaf()).getBody());
    // A compact or implicit constructor assigns no field: its parameters become the fields.
    if (scope.fields.values().stream()
        .noneMatch(field -> scope.reassigned.contains(field.number()))) {
      Node result =
          new Node.Construct(record, parameters.stream().<Node>map(Node.Name::new).toList());
      return new Node.Block(
          List.of(
              new Node.Block(scope.callees.isEmpty() ? List.of() : statements),
              body,
              new Node.Return(result, at)));
    }
    statements.add(body);
    statements.add(new Node.Return(scope.self(), at));
    return new Node.Block(statements);
  }

  private static Node zero(Type type) {
    if (type instanceof RecordType record) {
      return new Node.Construct(
          record, record.components().stream().map(c -> zero(c.type())).toList());
    }
    return type instanceof EnumType enumType
        ? new Node.Ordinal(enumType, 0)
        : new Node.Literal(new Constant((Primitive) type, 0));
  }
}
