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
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import dev.kiln.processor.tree.Nodes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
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
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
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
      if (AparapiClass.isAtomic(TypeReader.ownerOf(method).asType())) {
        return scope.refuse(
            path, Problem.LIBRARY_CALL, method.getSimpleName() + "() of an AtomicInteger");
      }
      MethodRef ref = scope.members.ref(method).in(ClassType.OBJECT.javaName());
      return new Node.Call(
          ref,
          ref.owner(),
          scope.expression(select, member.getExpression()),
          arguments,
          true,
          scope.at(path));
    } else if (method.getKind() == ElementKind.CONSTRUCTOR) {
      return chained(path, select, method, arguments);
    }
    return scope.erasure.restore(
        path, method.getReturnType(), invocation(path, select, method, arguments));
  }

  /** {@code this(...)} or {@code super(...)}. */
  private Node chained(
      TreePath path, TreePath select, ExecutableElement constructor, List<Node> arguments) {
    TypeElement type = TypeReader.ownerOf(constructor);
    if (type.getQualifiedName().contentEquals(Record.class.getName())) {
      return new Node.Block(List.of());
    }
    Tree outer =
        select.getLeaf() instanceof MemberSelectTree member ? member.getExpression() : null;
    return call(
        constructor,
        scope.members.name(type),
        scope.self(),
        withOuter(select, type, outer, true, arguments),
        false,
        scope.at(path));
  }

  /** The arguments of a constructor, after the outer instance if it takes one. */
  private List<Node> withOuter(
      TreePath path,
      TypeElement type,
      @Nullable Tree given,
      boolean chained,
      List<Node> arguments) {
    if (!Members.isInnerMember(type)) {
      return arguments;
    }
    var types = scope.javac.types;
    Node outer =
        given != null
            ? new Node.NonNull(scope.expression(path, given), scope.at(path))
            : scope.instance(
                path,
                around ->
                    !(chained && around.equals(scope.owner))
                        && types.isSubtype(
                            types.erasure(around.asType()),
                            types.erasure(Members.outer(type).asType())));
    return Stream.concat(Stream.of(outer), arguments.stream()).toList();
  }

  private Node invocation(
      TreePath path, TreePath select, ExecutableElement method, List<Node> arguments) {
    if (method.getModifiers().contains(Modifier.STATIC)) {
      return scope.expressions.afterQualifier(
          select, select.getLeaf(), call(path, method, null, arguments, false));
    } else if (select.getLeaf() instanceof MemberSelectTree member) {
      Node receiver = scope.expressions.receiver(new TreePath(select, member.getExpression()));
      return call(path, method, receiver, arguments, !isSuper(member.getExpression()));
    }
    return call(path, method, scope.implicitReceiver(path, method), arguments, true);
  }

  static boolean isSuper(Tree tree) {
    return (tree instanceof IdentifierTree name && name.getName().contentEquals("super"))
        || (tree instanceof MemberSelectTree select
            && select.getIdentifier().contentEquals("super"));
  }

  Node creation(NewClassTree tree, TreePath path) {
    if (!(scope.element(path) instanceof ExecutableElement constructor)) {
      return new Node.Erroneous();
    }
    if (tree.getClassBody() != null && tree.getEnclosingExpression() != null) {
      return scope.refuse(
          path,
          Problem.CONSTRUCT,
          "an anonymous class with an outer instance before new",
          "Give the class a name.");
    }
    return create(
        path,
        constructor,
        tree.getEnclosingExpression(),
        arguments(path, constructor, tree.getArguments()));
  }

  private Node create(
      TreePath path, ExecutableElement constructor, @Nullable Tree outer, List<Node> arguments) {
    TypeElement type = TypeReader.ownerOf(constructor);
    Map<FieldRef, Node> captured = new LinkedHashMap<>();
    for (TypeElement each : scope.captures.lineage(type)) {
      scope
          .captures
          .of(each)
          .forEach(
              variable ->
                  captured.put(scope.captured(each, variable), scope.variable(path, variable)));
      if (Members.hasOuter(each) && !Members.isInnerMember(each)) {
        captured.put(
            scope.members.outerField(each), scope.instance(path, Members.outer(each)::equals));
      }
    }
    MethodRef ref = scope.members.ref(constructor);
    scope.callees.add(ref);
    return new Node.New(
        ref, withOuter(path, type, outer, false, arguments), captured, scope.at(path));
  }

  private List<Node> arguments(
      TreePath path, ExecutableElement method, List<? extends ExpressionTree> trees) {
    List<TypeMirror> types =
        trees.stream()
            .map(tree -> scope.javac.trees.getTypeMirror(new TreePath(path, tree)))
            .toList();
    return packed(path, method, scope.expressions(path, trees), types);
  }

  /** Gathers variable arguments into an array. */
  private List<Node> packed(
      TreePath path,
      ExecutableElement method,
      List<Node> arguments,
      List<? extends TypeMirror> types) {
    int last = method.getParameters().size() - 1;
    if (!method.isVarArgs()
        || arguments.size() < last
        || !(scope.type(method.getParameters().get(last).asType()) instanceof ArrayType array)
        || (arguments.size() == last + 1
            && scope.javac.types.isSubtype(
                scope.javac.types.erasure(types.get(last)),
                scope.javac.types.erasure(method.getParameters().get(last).asType())))) {
      return arguments;
    }
    List<Node> packed = new ArrayList<>(arguments.subList(0, last));
    // The callee can see the class of the array, which follows the type arguments.
    Type exact = scope.type(scope.erasure.parameters(path, method).get(last));
    List<Type> given = types.stream().skip(last).map(scope::type).distinct().toList();
    if (path.getLeaf() instanceof MemberReferenceTree
        && ClassModels.isGeneric(method.getParameters().get(last).asType())
        && given.size() == 1
        && !(given.get(0) instanceof Primitive || array.element() instanceof ArrayType)) {
      exact = new ArrayType(given.get(0));
    }
    packed.add(
        new Node.ArrayLiteral(
            exact instanceof ArrayType made ? made : array,
            List.copyOf(arguments.subList(last, arguments.size())),
            scope.at(path)));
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
    TreePath use =
        path.getLeaf() instanceof MethodInvocationTree tree
            ? new TreePath(path, tree.getMethodSelect())
            : path;
    return call(method, scope.via(use, method), receiver, arguments, virtual, at);
  }

  Node call(
      ExecutableElement method,
      String via,
      @Nullable Node receiver,
      List<Node> arguments,
      boolean virtual,
      Position at) {
    MethodRef ref = scope.members.ref(method);
    scope.callees.add(ref);
    boolean ofConstant =
        scope.type(TypeReader.ownerOf(method).asType()) instanceof EnumType
            && TypeReader.ownerOf(method).getSimpleName().isEmpty();
    return new Node.Call(
        ref,
        via,
        receiver,
        arguments,
        virtual && !ofConstant && !method.getModifiers().contains(Modifier.PRIVATE),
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
          return new Body(
              parameters,
              tree.getBodyKind() == LambdaExpressionTree.BodyKind.STATEMENT
                  ? scope.statement(path, tree.getBody())
                  : returning(path, signature, scope.expression(path, tree.getBody())));
        });
  }

  Node reference(MemberReferenceTree tree, TreePath path) {
    var qualifier = new TreePath(path, tree.getQualifierExpression());
    if (scope.type(qualifier) instanceof ArrayType) {
      return scope.refuse(
          path, Problem.CONSTRUCT, "a method reference of an array", "Write a lambda.");
    }
    if (!(scope.element(path) instanceof ExecutableElement method)
        || !(method.getEnclosingElement() instanceof TypeElement)) {
      return new Node.Erroneous();
    }
    boolean instance =
        method.getKind() == ElementKind.METHOD && !method.getModifiers().contains(Modifier.STATIC);
    Element named = scope.element(qualifier);
    if (!instance || named instanceof TypeElement || named instanceof TypeParameterElement) {
      return reference(path, method, null, instance);
    }
    Node receiver = scope.expressions.receiver(qualifier);
    boolean virtual = !isSuper(qualifier.getLeaf());
    if (receiver instanceof Node.Self) {
      return reference(path, method, () -> receiver, virtual);
    }
    // The receiver is evaluated once, when the reference is.
    Local bound = scope.temporary("receiver", scope.type(qualifier));
    Node declare =
        new Node.Declare(bound, new Node.NonNull(receiver, scope.at(path)), scope.at(path));
    return new Node.Sequence(
        List.of(declare), reference(path, method, () -> scope.use(bound), virtual));
  }

  /** A method reference whose receiver the host has evaluated. */
  Node boundReference(TreePath path, Local receiver) {
    return scope.element(path) instanceof ExecutableElement method
        ? reference(path, method, () -> scope.use(receiver), true)
        : new Node.Erroneous();
  }

  /** Without a receiver, a virtual method takes the first argument as one. */
  private Node reference(
      TreePath path, ExecutableElement method, @Nullable Supplier<Node> bound, boolean virtual) {
    return function(
        path,
        signature -> {
          List<? extends TypeMirror> types = signature.getParameterTypes();
          List<Local> parameters =
              types.stream().map(type -> scope.temporary("argument", scope.type(type))).toList();
          List<Node> all = parameters.stream().<Node>map(Node.Name::new).toList();
          int first = bound == null && virtual ? 1 : 0;
          List<Node> arguments =
              packed(
                  path, method, all.subList(first, all.size()), types.subList(first, all.size()));
          Node receiver = bound != null ? bound.get() : virtual ? all.get(0) : null;
          return new Body(
              parameters,
              returning(
                  path,
                  signature,
                  method.getKind() == ElementKind.CONSTRUCTOR
                      ? create(path, method, null, arguments)
                      : Nodes.resultOfReference(
                          call(path, method, receiver, arguments, virtual),
                          scope.type(method.getReturnType()),
                          signature.getReturnType().getKind().isPrimitive()
                              ? scope.type(signature.getReturnType())
                              : scope.type(function(path).getReturnType()),
                          scope.at(path))));
        });
  }

  private Node returning(TreePath path, ExecutableType signature, Node value) {
    return signature.getReturnType().getKind() == TypeKind.VOID
        ? value
        : new Node.Return(value, scope.at(path));
  }

  private record Body(List<Local> parameters, Node code) {}

  /** Builds a function from the signature of its interface's method. */
  private Node function(TreePath path, Function<ExecutableType, Body> build) {
    if (scope.javac.trees.getTypeMirror(path).getKind() != TypeKind.DECLARED) {
      return scope.refuse(
          path,
          Problem.CONSTRUCT,
          "a lambda of several interfaces",
          "Declare one that extends them.");
    }
    ExecutableType signature = signature(path);
    int first = scope.nextNumber();
    scope.lambdas.push(new LinkedHashSet<>());
    Body body = build.apply(signature);
    List<Local> captured =
        scope.lambdas.pop().stream().filter(local -> local.number() < first).toList();
    return new Node.Lambda(
        scope.type(path).javaName(),
        captured,
        body.parameters(),
        scope.type(signature.getReturnType()),
        body.code(),
        scope.at(path));
  }

  /** The signature of the method that a lambda or a method reference implements. */
  ExecutableType signature(TreePath path) {
    DeclaredType type = (DeclaredType) scope.javac.trees.getTypeMirror(path);
    return (ExecutableType) scope.javac.types.asMemberOf(type, function(path));
  }

  private ExecutableElement function(TreePath path) {
    DeclaredType type = (DeclaredType) scope.javac.trees.getTypeMirror(path);
    return scope.members.functionOf((TypeElement) type.asElement());
  }
}
