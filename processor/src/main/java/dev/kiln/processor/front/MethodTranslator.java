package dev.kiln.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.kiln.processor.diagnostic.Position;
import dev.kiln.processor.diagnostic.Problem;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import dev.kiln.processor.type.Constant;
import dev.kiln.processor.type.EnumType;
import dev.kiln.processor.type.Operator;
import dev.kiln.processor.type.Primitive;
import dev.kiln.processor.type.RecordType;
import dev.kiln.processor.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Translates one method, or a record's constructor into a method that returns the record. */
final class MethodTranslator {
  private final MethodScope scope;

  MethodTranslator(MethodScope scope) {
    this.scope = scope;
  }

  Method translate(TreePath path, boolean marked) {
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
    if (method.getModifiers().contains(Modifier.SYNCHRONIZED)) {
      return scope.refuse(path, Problem.CONSTRUCT, "a lock", "Use Atomics or a barrier.");
    } else if (constructor) {
      return construct(path, parameters, at);
    }
    Node body = tree.getBody() == null ? null : scope.statement(path, tree.getBody());
    for (Map.Entry<Node, ExecutableElement> override : overridesByConstants(path).entrySet()) {
      MethodRef ref = scope.members.ref(override.getValue());
      scope.callees.add(ref);
      Node call =
          new Node.Call(
              ref,
              new Node.Self(),
              parameters.stream().<Node>map(Node.Name::new).toList(),
              false,
              at);
      Node run =
          method.getReturnType().getKind() == TypeKind.VOID ? call : new Node.Return(call, at);
      body =
          body == null
              ? run
              : new Node.If(
                  new Node.Binary(Operator.EQUAL, new Node.Self(), override.getKey(), at),
                  run,
                  body);
    }
    return body != null
        ? body
        : scope.refuse(
            path,
            Problem.CONSTRUCT,
            "a method without a body",
            "Give it one in the class of the kernel.");
  }

  /** The constants of an enum that have their own version of its method. */
  private Map<Node, ExecutableElement> overridesByConstants(TreePath path) {
    Map<Node, ExecutableElement> overrides = new LinkedHashMap<>();
    if (scope.type(scope.owner.asType()) instanceof EnumType type) {
      for (Tree member : ((ClassTree) path.getParentPath().getLeaf()).getMembers()) {
        if (member instanceof VariableTree constant
            && type.constants().contains(constant.getName().toString())
            && constant.getInitializer() instanceof NewClassTree created
            && created.getClassBody() != null
            && scope.element(TreePath.getPath(path.getParentPath(), created.getClassBody()))
                instanceof TypeElement body) {
          ElementFilter.methodsIn(body.getEnclosedElements()).stream()
              .filter(method -> scope.javac.elements.overrides(method, scope.method, body))
              .forEach(
                  method ->
                      overrides.put(
                          new Node.Ordinal(
                              type, type.constants().indexOf(constant.getName().toString())),
                          method));
        }
      }
    }
    return overrides;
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
