package dev.kiln.processor.front;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * Translates patterns into tests and assignments. Their API came after Java 17, so it knows their
 * trees only by their kinds and children.
 */
final class Patterns {
  private static final String THROWABLE = "java.lang.Throwable";
  private static final Node TRUE = new Node.Literal(Constant.of(true));

  private final MethodScope scope;

  Patterns(MethodScope scope) {
    this.scope = scope;
  }

  Node instanceOf(InstanceOfTree tree, TreePath path) {
    Node value = scope.expression(path, tree.getExpression());
    if (tree.getPattern() == null) {
      return new Node.InstanceOf(
          value, scope.type(new TreePath(path, tree.getType())), scope.at(path));
    }
    Local tested = scope.temporary("tested", ClassType.OBJECT);
    return new Node.Sequence(
        List.of(new Node.Declare(tested, value, scope.at(path))),
        test(new TreePath(path, tree.getPattern()), new Node.Name(tested), null));
  }

  /** Whether a switch needs more than a comparison of numbers. */
  boolean areNeeded(TreePath selector, List<? extends CaseTree> cases) {
    Type type = scope.type(selector);
    return type.equals(ClassType.STRING)
        || cases.stream()
            .anyMatch(
                tree ->
                    !patterns(tree).isEmpty()
                        || tree.getExpressions().stream()
                            .anyMatch(label -> label.getKind() == Tree.Kind.NULL_LITERAL))
        || (type instanceof ClassType && scope.unboxed(selector).isEmpty());
  }

  static boolean isDefault(CaseTree tree) {
    return (tree.getExpressions().isEmpty() && patterns(tree).isEmpty())
        || children(tree).stream().anyMatch(child -> is(child, "DEFAULT_CASE_LABEL"));
  }

  /** The number of the first case that matches, or -1. */
  Node choose(
      TreePath path, Node selector, Optional<Primitive> unboxed, List<? extends CaseTree> cases) {
    Position at = scope.at(path);
    Local value = scope.temporary("selector", ClassType.OBJECT);
    boolean takesNull =
        cases.stream()
            .flatMap(tree -> tree.getExpressions().stream())
            .anyMatch(label -> label.getKind() == Tree.Kind.NULL_LITERAL);
    List<Node> tests =
        cases.stream()
            .map(tree -> test(tree, new TreePath(path, tree), new Node.Name(value), unboxed))
            .toList();
    boolean mayMiss =
        cases.stream().noneMatch(Patterns::isDefault)
            && cases.stream()
                .flatMap(tree -> patterns(tree).stream())
                .anyMatch(pattern -> is(pattern, "DECONSTRUCTION_PATTERN"));
    Node chosen = new Node.Literal(Constant.of(-1));
    if (mayMiss) {
      chosen = new Node.Sequence(List.of(mismatch(new Node.Null(), new Node.Null(), at)), chosen);
    }
    for (int i = tests.size() - 1; i >= 0; i--) {
      chosen =
          new Node.Conditional(
              Primitive.INT, tests.get(i), new Node.Literal(Constant.of(i)), chosen, at);
    }
    return new Node.Sequence(
        List.of(new Node.Declare(value, takesNull ? selector : new Node.NonNull(selector, at), at)),
        chosen);
  }

  private Node test(CaseTree tree, TreePath path, Node value, Optional<Primitive> unboxed) {
    Position at = scope.at(path);
    Node test = new Node.Literal(Constant.of(false));
    for (Node given : scope.expressions(path, tree.getExpressions())) {
      // The label 1 also matches a Short, which no Integer equals.
      Node label =
          unboxed.isPresent() && !(given instanceof Node.Null)
              ? new Node.Cast(unboxed.get(), given)
              : given;
      var equals =
          new MethodRef(
              ClassType.OBJECT.javaName(), "equals", List.of(ClassType.OBJECT.javaName()));
      test =
          new Node.Binary(
              Operator.OR_ELSE,
              test,
              label instanceof Node.Null || label instanceof Node.Ordinal
                  ? new Node.Same(value, label, at)
                  : new Node.Call(equals, equals.owner(), label, List.of(value), true, at),
              at);
    }
    for (Tree pattern : patterns(tree)) {
      test =
          new Node.Binary(
              Operator.OR_ELSE, test, test(new TreePath(path, pattern), value, null), at);
    }
    for (Tree guard : children(tree)) {
      if (!patterns(tree).isEmpty()
          && guard instanceof ExpressionTree
          && !guard.equals(tree.getBody())) {
        test = new Node.Binary(Operator.AND_THEN, test, scope.expression(path, guard), at);
      }
    }
    return test;
  }

  /** A record's component comes with its type, since a pattern of all that type matches null. */
  private Node test(TreePath path, Node value, @Nullable TypeMirror component) {
    Position at = scope.at(path);
    Tree pattern = path.getLeaf();
    var types = scope.javac.types;
    if (pattern instanceof BindingPatternTree binding) {
      Element variable =
          Objects.requireNonNull(scope.element(new TreePath(path, binding.getVariable())));
      Local local = scope.declare(variable);
      boolean total =
          local.type() instanceof Primitive
              || (component != null
                  && types.isSubtype(types.erasure(component), types.erasure(variable.asType())));
      scope.reassigned.add(local.number());
      Node bind =
          new Node.Sequence(
              List.of(
                  new Node.Declare(local, null, at),
                  new Node.Assign(
                      new Node.Name(local),
                      total ? value : new Node.Narrow(local.type(), value, at),
                      at)),
              TRUE);
      return total
          ? bind
          : new Node.Binary(
              Operator.AND_THEN, new Node.InstanceOf(value, local.type(), at), bind, at);
    } else if (is(pattern, "ANY_PATTERN")) {
      return TRUE;
    } else if (!is(pattern, "DECONSTRUCTION_PATTERN")) {
      return scope.refuse(
          path,
          Problem.CONSTRUCT,
          "this kind of pattern",
          "Use a type or a record as the pattern.");
    }
    var record = (DeclaredType) scope.javac.trees.getTypeMirror(path);
    Type type = scope.type(record);
    List<? extends RecordComponentElement> components =
        ((TypeElement) record.asElement()).getRecordComponents();
    List<Tree> nested = children(pattern);
    Node test = new Node.InstanceOf(value, type, at);
    for (int i = 0; i < components.size(); i++) {
      ExecutableElement accessor = components.get(i).getAccessor();
      Local part =
          scope.temporary(
              accessor.getSimpleName().toString(), scope.type(accessor.getReturnType()));
      Node read =
          scope.calls.call(
              accessor, type.javaName(), new Node.Narrow(type, value, at), List.of(), true, at);
      Node matches =
          test(
              new TreePath(path, nested.get(i + 1)),
              new Node.Name(part),
              ((ExecutableType) types.asMemberOf(record, accessor)).getReturnType());
      test =
          new Node.Binary(
              Operator.AND_THEN,
              test,
              new Node.Sequence(
                  List.of(new Node.Declare(part, null, at), component(part, read, at)), matches),
              at);
    }
    return test;
  }

  /** Java wraps whatever an accessor throws. */
  private Node component(Local part, Node read, Position at) {
    Local thrown = scope.temporary("thrown", new ClassType(THROWABLE));
    Node cause = new Node.Name(thrown);
    Node text =
        new Node.Call(
            new MethodRef(THROWABLE, "toString", List.of()), THROWABLE, cause, List.of(), true, at);
    return new Node.Try(
        new Node.Assign(new Node.Name(part), read, at),
        List.of(new Node.Catch(List.of(THROWABLE), thrown, mismatch(text, cause, at))),
        null,
        at);
  }

  private static Node mismatch(Node message, Node cause, Position at) {
    var constructor =
        new MethodRef("java.lang.MatchException", "<init>", List.of("java.lang.String", THROWABLE));
    return new Node.Raise(new Node.New(constructor, List.of(message, cause), Map.of(), at), at);
  }

  private static List<Tree> patterns(CaseTree tree) {
    return children(tree).stream()
        .flatMap(
            child -> is(child, "PATTERN_CASE_LABEL") ? children(child).stream() : Stream.of(child))
        .filter(child -> child.getKind().name().endsWith("_PATTERN"))
        .toList();
  }

  private static boolean is(Tree tree, String kind) {
    return tree.getKind().name().equals(kind);
  }

  private static List<Tree> children(Tree tree) {
    List<Tree> children = new ArrayList<>();
    tree.accept(
        new TreeScanner<@Nullable Void, @Nullable Void>() {
          @Override
          public @Nullable Void scan(@Nullable Tree child, @Nullable Void unused) {
            if (child != null) {
              children.add(child);
            }
            return null;
          }
        },
        null);
    return children;
  }
}
