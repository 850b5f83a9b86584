package dev.kiln.processor.front;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/**
 * Translates one method or constructor. A constructor of a record of values that never uses {@code
 * this} returns the record, so that it can be a function.
 */
final class MethodTranslator {
  private final MethodScope scope;

  MethodTranslator(MethodScope scope) {
    this.scope = scope;
  }

  Method translate(TreePath path, boolean hasInitialiser) {
    ExecutableElement method = (ExecutableElement) scope.member;
    MethodTree tree = (MethodTree) path.getLeaf();
    Position at = scope.at(path);
    List<Local> parameters = new ArrayList<>();
    if (method.getKind() == ElementKind.CONSTRUCTOR && Members.isInnerMember(scope.owner)) {
      parameters.add(scope.temporary("outer", ClassType.OBJECT));
    }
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
        hasInitialiser && (constructor || method.getModifiers().contains(Modifier.STATIC)),
        onValue ? owner : null,
        List.copyOf(parameters),
        constructor && owner instanceof RecordType && !scope.usesSelf
            ? owner
            : scope.type(method.getReturnType()),
        body,
        List.copyOf(scope.reassigned),
        at);
  }

  private Node body(TreePath path, List<Local> parameters, Position at) {
    ExecutableElement method = (ExecutableElement) scope.member;
    MethodTree tree = (MethodTree) path.getLeaf();
    boolean constructor = method.getKind() == ElementKind.CONSTRUCTOR;
    if (method.getModifiers().contains(Modifier.SYNCHRONIZED)) {
      return scope.refuse(path, Problem.CONSTRUCT, "a lock", "Use Atomics or a barrier.");
    } else if (constructor) {
      return initialise(path, parameters, at);
    }
    return tree.getBody() != null
        ? scope.statement(path, tree.getBody())
        : scope.refuse(
            path,
            Problem.CONSTRUCT,
            "a method without a body",
            "Give it one in the class of the kernel.");
  }

  /** The class's own initialisers run after {@code super(...)}, and not after {@code this(...)}. */
  private Node initialise(TreePath path, List<Local> parameters, Position at) {
    List<Node> statements = new ArrayList<>();
    if (Members.isInnerMember(scope.owner)) {
      statements.add(
          set(scope.members.outerField(scope.owner), new Node.Name(parameters.get(0)), at));
    }
    var body = new TreePath(path, ((MethodTree) path.getLeaf()).getBody());
    boolean delegates = false;
    for (Node statement : scope.statements(body, ((BlockTree) body.getLeaf()).getStatements())) {
      statements.add(statement);
      if (statement instanceof Node.Call call && call.method().name().equals("<init>")) {
        delegates = call.method().owner().equals(scope.members.name(scope.owner));
        statements.addAll(delegates ? List.of() : initialisers(path.getParentPath()));
      }
    }
    // A record's compact or implicit constructor assigns no field: its parameters become the
    // fields.
    if (scope.type(scope.owner.asType()) instanceof RecordType record && !scope.usesSelf) {
      statements.add(
          new Node.Return(
              new Node.Construct(record, parameters.stream().<Node>map(Node.Name::new).toList()),
              at));
    } else if (scope.owner.getKind() == ElementKind.RECORD && !delegates && !scope.setsFields) {
      List<VariableElement> fields = instanceFields();
      for (int i = 0; i < fields.size(); i++) {
        statements.add(set(ref(fields.get(i)), new Node.Name(parameters.get(i)), at));
      }
    }
    return new Node.Block(statements);
  }

  private List<VariableElement> instanceFields() {
    return ElementFilter.fieldsIn(scope.owner.getEnclosedElements()).stream()
        .filter(field -> !field.getModifiers().contains(Modifier.STATIC))
        .toList();
  }

  private List<Node> initialisers(TreePath type) {
    List<Node> statements = new ArrayList<>();
    for (Tree member : ((ClassTree) type.getLeaf()).getMembers()) {
      var path = new TreePath(type, member);
      if (member instanceof BlockTree block && !block.isStatic()) {
        statements.add(scope.statement(type, block));
      } else if (member instanceof VariableTree variable
          && variable.getInitializer() != null
          && scope.element(path) instanceof VariableElement field
          && !field.getModifiers().contains(Modifier.STATIC)) {
        statements.add(
            set(ref(field), scope.expression(path, variable.getInitializer()), scope.at(path)));
      }
    }
    return statements;
  }

  private FieldRef ref(VariableElement field) {
    return scope.members.ref(field, scope.members.name(scope.owner), scope.type(field.asType()));
  }

  private static Node set(FieldRef field, Node value, Position at) {
    return new Node.Assign(new Node.Field(field, new Node.Self(), at), value, at);
  }
}
