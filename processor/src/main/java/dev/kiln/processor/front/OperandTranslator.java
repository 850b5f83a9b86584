package dev.kiln.processor.front;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.site.Anchor;
import dev.kiln.processor.site.Operand;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/**
 * Translates the functions that are written at one call. Each becomes a method that takes what it
 * captures and returns it, and what any of them captures becomes a parameter of the kernel.
 */
final class OperandTranslator {
  /** From this version on, javac drops dead code before it looks for captures. */
  private static final int LATE_CAPTURES = 23;

  final List<Anchor.Lambda> lambdas = new ArrayList<>();
  private final Map<Object, Local> captured = new LinkedHashMap<>();
  private final Function<TreePath, MethodScope> scopes;
  private final Consumer<Method> makers;
  private final List<Tree> made;

  OperandTranslator(
      Function<TreePath, MethodScope> scopes, Consumer<Method> makers, List<Tree> made) {
    this.scopes = scopes;
    this.makers = makers;
    this.made = made;
  }

  List<Local> captured() {
    return List.copyOf(captured.values());
  }

  private static TreePath bare(TreePath path) {
    return path.getLeaf() instanceof ParenthesizedTree inner
        ? bare(new TreePath(path, inner.getExpression()))
        : path.getLeaf() instanceof TypeCastTree cast
            ? bare(new TreePath(path, cast.getExpression()))
            : path;
  }

  static boolean isConstantField(@Nullable Element element) {
    return element != null
        && element.getKind() == ElementKind.FIELD
        && element.getModifiers().containsAll(List.of(Modifier.STATIC, Modifier.FINAL));
  }

  /** The expression before the colons of a method reference, if it has a value. */
  private static Optional<TreePath> receiver(MethodScope scope, TreePath path) {
    return path.getLeaf() instanceof MemberReferenceTree reference
        ? Optional.of(new TreePath(path, reference.getQualifierExpression()))
            .filter(
                unused ->
                    scope.element(path) instanceof ExecutableElement method
                        && method.getKind() == ElementKind.METHOD
                        && !method.getModifiers().contains(Modifier.STATIC))
            .filter(
                qualifier ->
                    !(scope.element(qualifier) instanceof TypeElement
                        || scope.element(qualifier) instanceof TypeParameterElement))
        : Optional.empty();
  }

  /** Empty if only the running program knows which function it is. */
  Optional<Operand> translate(TreePath written, int place, ExecutableElement method) {
    TreePath path = bare(written);
    MethodScope scope = scopes.apply(path);
    MethodRef called = scope.members.ref(method);
    if (made.contains(path.getLeaf())) {
      return Optional.of(lambda(scope, path, place, called));
    } else if (scope.element(path) instanceof VariableElement field && isConstantField(field)) {
      lambdas.add(new Anchor.Lambda(place, -1, -1, false, List.of()));
      return Optional.of(new Operand(read(scope, path, field), List.of(), called, List.of()));
    } else if (isRepeatable(scope, path)
        && scope.captures.free(path).isEmpty()
        && !needsSelf(path)) {
      // The JDK's lambdas hide what they hold, so these must hold nothing of the caller's.
      return Optional.of(lambda(scope, path, place, called));
    }
    return Optional.empty();
  }

  private static Node read(MethodScope scope, TreePath path, VariableElement field) {
    return new Node.Field(
        scope.members.ref(field, scope.via(path, field), scope.type(field.asType())),
        null,
        scope.at(path));
  }

  private boolean needsSelf(TreePath path) {
    MethodScope trial = scopes.apply(path);
    trial.expressions.translate(path);
    return trial.usesSelf;
  }

  /**
   * Whether a kernel can make a function again: a lambda, or what the JDK composes of some, as in
   * {@code Comparator.comparingInt(Point::x)}.
   */
  private static boolean isRepeatable(MethodScope scope, TreePath written) {
    TreePath path = bare(written);
    if (path.getLeaf() instanceof MethodInvocationTree call) {
      var select = new TreePath(path, call.getMethodSelect());
      return scope.element(select) instanceof ExecutableElement method
          && scope.members.ref(method).owner().matches("java[.]util[.](Comparator|function[.].*)")
          && !method.getModifiers().contains(Modifier.ABSTRACT)
          && (method.getModifiers().contains(Modifier.STATIC)
              || (select.getLeaf() instanceof MemberSelectTree member
                  && isPart(scope, new TreePath(select, member.getExpression()))))
          && call.getArguments().stream().allMatch(each -> isPart(scope, new TreePath(path, each)));
    }
    return (path.getLeaf() instanceof LambdaExpressionTree
            || path.getLeaf() instanceof MemberReferenceTree)
        && receiver(scope, path).map(bound -> isConstantField(scope.element(bound))).orElse(true);
  }

  private static boolean isPart(MethodScope scope, TreePath path) {
    return isConstantField(scope.element(bare(path))) || isRepeatable(scope, path);
  }

  /** Whether a kernel can make again the function that a constant field gets. */
  static boolean isConstantFunction(MethodScope scope, TreePath initialiser) {
    return isRepeatable(scope, initialiser)
        || (isConstantField(scope.element(bare(initialiser)))
            && scope.javac.types.asElement(scope.member.asType()) instanceof TypeElement type
            && scope.javac.elements.isFunctionalInterface(type));
  }

  private Operand lambda(MethodScope scope, TreePath path, int place, MethodRef called) {
    List<Local> parameters = new ArrayList<>();
    List<Local> needed = new ArrayList<>();
    List<Anchor.Variable> variables = new ArrayList<>();
    TreePath bound =
        receiver(scope, path)
            .filter(
                each ->
                    !(each.getLeaf() instanceof IdentifierTree name
                            && name.getName().toString().matches("this|super"))
                        && !CallTranslator.isSuper(each.getLeaf()))
            .orElse(null);
    Node function;
    int receiver = -1;
    List<Node> arguments = new ArrayList<>();
    if (bound != null) {
      Element named = scope.element(bound);
      parameters.add(scope.temporary("receiver", scope.type(bound)));
      function = scope.calls.boundReference(path, parameters.get(0));
      if (named instanceof VariableElement field && isConstantField(field)) {
        // It may hold a lambda, whose code the host could not give.
        arguments.add(read(scope, bound, field));
      } else {
        boolean variable = named instanceof VariableElement && !named.getKind().isField();
        needed.add(
            capture(
                variable && named != null ? named : bound.getLeaf(),
                named instanceof VariableElement ? named.getSimpleName().toString() : "receiver",
                scope.type(bound)));
        receiver = needed.get(0).number();
      }
    } else {
      Set<VariableElement> unordered = unordered(scope, path);
      // javac gives a lambda its own copy even of those that its class keeps in fields.
      for (VariableElement variable : scope.captures.free(path)) {
        Local local = scope.declare(variable);
        parameters.add(local);
        needed.add(capture(variable, local.name(), local.type()));
        String type = scope.members.name(scope.javac.types.erasure(variable.asType()));
        variables.add(
            new Anchor.Variable(
                local.name(),
                type,
                needed.get(needed.size() - 1).number(),
                !unordered.contains(variable)));
      }
      // As a variable it may be null, which it is when only dead code uses it.
      Local self = scope.temporary("self", scope.type(scope.owner.asType()));
      scope.receiver = self;
      function = scope.expressions.translate(path);
      if (scope.usesSelf) {
        parameters.add(self);
        needed.add(capture(scope.owner, self.name(), self.type()));
        receiver = needed.get(needed.size() - 1).number();
      }
    }
    needed.forEach(local -> arguments.add(new Node.Name(local)));
    Position at = scope.at(path);
    var maker =
        new MethodRef(
            at.owner(),
            "<function>" + at.serial(),
            parameters.stream().map(each -> each.type().javaName()).toList());
    makers.accept(
        new Method(
            maker,
            false,
            null,
            parameters,
            scope.type(path),
            new Node.Return(function, at),
            List.copyOf(scope.reassigned),
            at));
    lambdas.add(
        new Anchor.Lambda(
            place,
            made.contains(path.getLeaf()) ? made.size() - 1 - made.indexOf(path.getLeaf()) : -1,
            receiver,
            bound != null,
            variables));
    List<String> names =
        path.getLeaf() instanceof LambdaExpressionTree lambda
            ? lambda.getParameters().stream()
                .map(each -> each.getName().toString())
                .filter(name -> !name.isEmpty())
                .toList()
            : List.of();
    return new Operand(
        new Node.Call(maker, maker.owner(), null, arguments, false, at), needed, called, names);
  }

  /** The runtime tells these arguments apart by their names. */
  private Local capture(Object what, String wanted, Type type) {
    String name = wanted;
    while (captured.values().stream().map(Local::name).toList().contains(name)) {
      name += "_";
    }
    captured.putIfAbsent(what, new Local(captured.size(), name, type));
    return Objects.requireNonNull(captured.get(what));
  }

  /** The variables that javac may not capture at their first use. */
  private static Set<VariableElement> unordered(MethodScope scope, TreePath lambda) {
    var folding = new Folding(scope);
    Set<VariableElement> found = new HashSet<>();
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        if (tree != null) {
          var path = new TreePath(getCurrentPath(), tree);
          boolean isClass =
              tree instanceof ClassTree
                  || (tree instanceof IdentifierTree && scope.element(path) instanceof TypeElement);
          if (isClass
              || (Runtime.version().feature() >= LATE_CAPTURES
                  && condition(tree)
                      .flatMap(test -> folding.condition(new TreePath(path, test)))
                      .isPresent())) {
            found.addAll(scope.captures.free(path));
          }
        }
        return super.scan(tree, null);
      }
    }.scan(lambda, null);
    return found;
  }

  private static Optional<Tree> condition(Tree tree) {
    if (tree instanceof IfTree branch) {
      return Optional.of(branch.getCondition());
    } else if (tree instanceof ConditionalExpressionTree choice) {
      return Optional.of(choice.getCondition());
    }
    return tree instanceof BinaryTree lazy && ExpressionTranslator.operator(tree).isLazy()
        ? Optional.of(lazy.getLeftOperand())
        : Optional.empty();
  }
}
