package dev.kiln.processor.front;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Translates calls, record creation, lambdas and method references. */
final class CallTranslator {
  private final MethodScope scope;

  CallTranslator(MethodScope scope) {
    this.scope = scope;
  }

  Node invocation(MethodInvocationTree tree, TreePath path) {
    var select = new TreePath(path, tree.getMethodSelect());
    if (!(scope.element(select) instanceof ExecutableElement method)) {
      return new Node.Erroneous();
    } else if (AparapiClass.isHostOnly(method)) {
      return Effects.ofOperands(scope, path);
    }
    List<Node> arguments = arguments(path, method, tree.getArguments());
    if (select.getLeaf() instanceof MemberSelectTree member
        && scope.type(new TreePath(select, member.getExpression())) instanceof ArrayType) {
      // An Aparapi class's AtomicInteger is an array too, but not to its author.
      boolean atomic = AparapiClass.isAtomic(TypeReader.ownerOf(method).asType());
      String of = atomic ? "() of an AtomicInteger" : "() of an array";
      return scope.refuse(path, Problem.LIBRARY_CALL, method.getSimpleName() + of);
    } else if (method.getKind() == ElementKind.CONSTRUCTOR) {
      return TypeReader.ownerOf(method).equals(scope.owner)
          ? delegate(path, method, arguments)
          : new Node.Block(List.of());
    } else if (method.getModifiers().contains(Modifier.STATIC)) {
      return scope.expressions.afterQualifier(
          select, select.getLeaf(), call(path, method, null, arguments, false));
    } else if (select.getLeaf() instanceof MemberSelectTree member) {
      Node receiver = scope.expressions.receiver(new TreePath(select, member.getExpression()));
      return call(path, method, receiver, arguments, !isSuper(member.getExpression()));
    }
    return call(path, method, scope.implicitReceiver(path, method), arguments, true);
  }

  private static boolean isSuper(Tree tree) {
    return (tree instanceof IdentifierTree name && name.getName().contentEquals("super"))
        || (tree instanceof MemberSelectTree select
            && select.getIdentifier().contentEquals("super"));
  }

  /** {@code this(...)} in a record's constructor. */
  private Node delegate(TreePath path, ExecutableElement constructor, List<Node> arguments) {
    Position at = scope.at(path);
    Local made = scope.temporary("made", scope.type(scope.owner.asType()));
    List<Node> statements =
        new ArrayList<>(
            List.of(new Node.Declare(made, call(path, constructor, null, arguments, false), at)));
    for (Local field : scope.fields.values()) {
      var ref =
          new FieldRef(
              made.type().javaName(),
              made.type().javaName(),
              field.name(),
              field.type(),
              true,
              null);
      statements.add(
          new Node.Assign(new Node.Name(field), new Node.Field(ref, new Node.Name(made), at), at));
      scope.reassigned.add(field.number());
    }
    return new Node.Block(statements);
  }

  Node creation(NewClassTree tree, TreePath path) {
    if (!(scope.element(path) instanceof ExecutableElement constructor)) {
      return new Node.Erroneous();
    }
    return create(path, constructor, arguments(path, constructor, tree.getArguments()));
  }

  private Node create(TreePath path, ExecutableElement constructor, List<Node> arguments) {
    TypeElement type = TypeReader.ownerOf(constructor);
    if (type.getKind() != ElementKind.RECORD) {
      return scope.refuse(
          path,
          Problem.HEAP,
          type.getSimpleName().isEmpty() ? "of an anonymous class" : type.getSimpleName() + "()");
    }
    return scope.types.read(type).isEmpty()
        ? scope.refuseType(path, type.asType())
        : call(path, constructor, null, arguments, false);
  }

  private List<Node> arguments(
      TreePath path, ExecutableElement method, List<? extends ExpressionTree> trees) {
    List<Type> types = trees.stream().map(tree -> scope.type(new TreePath(path, tree))).toList();
    return packed(path, method, scope.expressions(path, trees), types);
  }

  /** Gathers variable arguments into an array. */
  private List<Node> packed(
      TreePath path, ExecutableElement method, List<Node> arguments, List<Type> types) {
    int last = method.getParameters().size() - 1;
    if (!method.isVarArgs()
        || arguments.size() < last
        || !(scope.type(method.getParameters().get(last).asType()) instanceof ArrayType array)
        || (arguments.size() == last + 1 && types.get(last).equals(array))) {
      return arguments;
    }
    List<Node> packed = new ArrayList<>(arguments.subList(0, last));
    packed.add(
        new Node.ArrayLiteral(
            array, List.copyOf(arguments.subList(last, arguments.size())), scope.at(path)));
    return packed;
  }

  private Node call(
      TreePath path,
      ExecutableElement method,
      @Nullable Node receiver,
      List<Node> arguments,
      boolean virtual) {
    Type owner = scope.type(TypeReader.ownerOf(method).asType());
    Position at = scope.at(path);
    if (owner instanceof EnumType type
        && receiver == null
        && method.getSimpleName().contentEquals("values")
        && arguments.isEmpty()) {
      return new Node.ArrayLiteral(
          new ArrayType(type),
          IntStream.range(0, type.constants().size())
              .<Node>mapToObj(n -> new Node.Ordinal(type, n))
              .toList(),
          at);
    }
    MethodRef ref = scope.members.ref(method);
    scope.callees.add(ref);
    if (receiver != null
        && !(receiver instanceof Node.Self)
        && owner.equals(Marker.FUNCTION)
        && method.getModifiers().contains(Modifier.ABSTRACT)) {
      return new Node.Apply(ref, receiver, arguments, at);
    }
    TreePath use =
        path.getLeaf() instanceof MethodInvocationTree tree
            ? new TreePath(path, tree.getMethodSelect())
            : path;
    return new Node.Call(
        ref,
        method.getKind() == ElementKind.METHOD ? scope.via(use, method) : ref.owner(),
        receiver,
        arguments,
        virtual
            && !method.getModifiers().contains(Modifier.PRIVATE)
            && !TypeReader.ownerOf(method).getSimpleName().isEmpty(),
        at);
  }

  Node lambda(LambdaExpressionTree tree, TreePath path) {
    return function(
        path,
        signature -> {
          List<Local> parameters =
              tree.getParameters().stream()
                  .map(
                      p ->
                          scope.declare(
                              Objects.requireNonNull(scope.element(new TreePath(path, p)))))
                  .toList();
          return tree.getBodyKind() == LambdaExpressionTree.BodyKind.STATEMENT
              ? new Node.Lambda(
                  parameters,
                  scope.type(signature.getReturnType()),
                  scope.statement(path, tree.getBody()),
                  scope.at(path))
              : returning(path, parameters, signature, scope.expression(path, tree.getBody()));
        });
  }

  Node reference(MemberReferenceTree tree, TreePath path) {
    if (!(scope.element(path) instanceof ExecutableElement method)
        || !(method.getEnclosingElement() instanceof TypeElement)) {
      return new Node.Erroneous();
    }
    return function(
        path,
        signature -> {
          List<Local> parameters =
              signature.getParameterTypes().stream()
                  .map(type -> scope.temporary("argument", scope.type(type)))
                  .toList();
          var qualifier = new TreePath(path, tree.getQualifierExpression());
          boolean instance =
              method.getKind() == ElementKind.METHOD
                  && !method.getModifiers().contains(Modifier.STATIC);
          Element named = scope.element(qualifier);
          boolean unbound =
              instance && (named instanceof TypeElement || named instanceof TypeParameterElement);
          List<Local> passed = parameters.subList(unbound ? 1 : 0, parameters.size());
          List<Node> arguments =
              packed(
                  path,
                  method,
                  passed.stream().<Node>map(Node.Name::new).toList(),
                  passed.stream().map(Local::type).toList());
          if (method.getKind() == ElementKind.CONSTRUCTOR) {
            return returning(path, parameters, signature, create(path, method, arguments));
          } else if (!instance || unbound) {
            return returning(
                path,
                parameters,
                signature,
                call(
                    path,
                    method,
                    unbound ? new Node.Name(parameters.get(0)) : null,
                    arguments,
                    unbound));
          }
          Node receiver = scope.expressions.receiver(qualifier);
          boolean virtual = !isSuper(qualifier.getLeaf());
          if (receiver.equals(scope.self())) {
            return returning(
                path, parameters, signature, call(path, method, receiver, arguments, virtual));
          }
          // The receiver is evaluated once, when the reference is.
          Local bound = scope.temporary("receiver", scope.type(qualifier));
          Node declare =
              new Node.Declare(bound, new Node.NonNull(receiver, scope.at(path)), scope.at(path));
          Node call = call(path, method, new Node.Name(bound), arguments, virtual);
          return new Node.Sequence(List.of(declare), returning(path, parameters, signature, call));
        });
  }

  private Node returning(
      TreePath path, List<Local> parameters, ExecutableType signature, Node value) {
    Type result = scope.type(signature.getReturnType());
    Position at = scope.at(path);
    return new Node.Lambda(
        parameters, result, result.equals(Marker.VOID) ? value : new Node.Return(value, at), at);
  }

  /**
   * Builds a function from the signature of its interface's method, if a device has those types.
   */
  private Node function(TreePath path, Function<ExecutableType, Node> build) {
    ExecutableType signature = signature(path);
    var type = (TypeElement) ((DeclaredType) scope.javac.trees.getTypeMirror(path)).asElement();
    if (scope
        .members
        .virtualMethods(type)
        .anyMatch(
            m ->
                m.getModifiers().contains(Modifier.ABSTRACT)
                    && scope.members.dispatch(type, m).isDefault())) {
      // A call through the parent's type would look like one of the lambda itself.
      return scope.refuse(
          path,
          Problem.CONSTRUCT,
          "a lambda whose interface implements its parent's method",
          "Use an interface without such a default method.");
    }
    return Stream.concat(
            Stream.of(signature.getReturnType()), signature.getParameterTypes().stream())
        .filter(part -> scope.types.read(part).isEmpty())
        .findFirst()
        .map(part -> scope.refuseType(path, part))
        .orElseGet(() -> build.apply(signature));
  }

  /** The signature of the method that a lambda or a method reference implements. */
  ExecutableType signature(TreePath path) {
    DeclaredType type = (DeclaredType) scope.javac.trees.getTypeMirror(path);
    var elements = scope.javac.elements;
    List<ExecutableElement> ofObject =
        ElementFilter.methodsIn(elements.getTypeElement("java.lang.Object").getEnclosedElements());
    ExecutableElement method =
        ElementFilter.methodsIn(elements.getAllMembers((TypeElement) type.asElement())).stream()
            .filter(m -> m.getModifiers().contains(Modifier.ABSTRACT))
            .filter(
                m ->
                    ofObject.stream()
                        .noneMatch(o -> elements.overrides(m, o, (TypeElement) type.asElement())))
            .findFirst()
            .orElseThrow();
    return (ExecutableType) scope.javac.types.asMemberOf(type, method);
  }
}
