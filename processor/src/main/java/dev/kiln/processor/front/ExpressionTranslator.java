package dev.kiln.processor.front;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.SimpleTreeVisitor;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.Node;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.PrimitiveType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Translates expressions. */
final class ExpressionTranslator extends SimpleTreeVisitor<Node, TreePath> {
  private static final Map<String, Operator> OPERATORS =
      Map.ofEntries(
          Map.entry("MULTIPLY", Operator.MULTIPLY),
          Map.entry("DIVIDE", Operator.DIVIDE),
          Map.entry("REMAINDER", Operator.REMAINDER),
          Map.entry("PLUS", Operator.ADD),
          Map.entry("MINUS", Operator.SUBTRACT),
          Map.entry("LEFT_SHIFT", Operator.SHIFT_LEFT),
          Map.entry("RIGHT_SHIFT", Operator.SHIFT_RIGHT),
          Map.entry("UNSIGNED_RIGHT_SHIFT", Operator.SHIFT_UNSIGNED),
          Map.entry("LESS_THAN", Operator.LESS),
          Map.entry("LESS_THAN_EQUAL", Operator.LESS_EQUAL),
          Map.entry("GREATER_THAN", Operator.GREATER),
          Map.entry("GREATER_THAN_EQUAL", Operator.GREATER_EQUAL),
          Map.entry("EQUAL_TO", Operator.EQUAL),
          Map.entry("NOT_EQUAL_TO", Operator.NOT_EQUAL),
          Map.entry("AND", Operator.AND),
          Map.entry("XOR", Operator.XOR),
          Map.entry("OR", Operator.OR),
          Map.entry("CONDITIONAL_AND", Operator.AND_THEN),
          Map.entry("CONDITIONAL_OR", Operator.OR_ELSE));

  private final MethodScope scope;

  ExpressionTranslator(MethodScope scope) {
    this.scope = scope;
  }

  Node translate(TreePath path) {
    Tree tree = path.getLeaf();
    TypeMirror type = scope.javac.trees.getTypeMirror(path);
    if (type == null || TypeReader.isErroneous(type)) {
      return new Node.Erroneous();
    }
    return tree.accept(this, path);
  }

  /** The expression before a dot, which unlike any other may be {@code this} or {@code super}. */
  Node receiver(TreePath path) {
    if (path.getLeaf() instanceof ParenthesizedTree inner) {
      return receiver(new TreePath(path, inner.getExpression()));
    } else if (path.getLeaf() instanceof TypeCastTree cast
        && isUpcast(path, new TreePath(path, cast.getExpression()))) {
      return receiver(new TreePath(path, cast.getExpression()));
    } else if (path.getLeaf() instanceof IdentifierTree name && isSelf(name.getName())) {
      return scope.self();
    } else if (path.getLeaf() instanceof MemberSelectTree select
        && isSelf(select.getIdentifier())) {
      Element named = scope.element(new TreePath(path, select.getExpression()));
      return scope.instance(
          path, type -> type.equals(named) || (named != null && named.getKind().isInterface()));
    }
    return translate(path);
  }

  private boolean isUpcast(TreePath cast, TreePath operand) {
    TypeMirror from = scope.javac.trees.getTypeMirror(operand);
    TypeMirror to = scope.javac.trees.getTypeMirror(cast);
    return from != null && to != null && scope.javac.types.isSubtype(from, to);
  }

  private static boolean isSelf(CharSequence name) {
    return "this".contentEquals(name) || "super".contentEquals(name);
  }

  /** Java evaluates an expression before a static member's dot, and drops its value. */
  Node afterQualifier(TreePath path, Tree tree, Node value) {
    if (tree instanceof MemberSelectTree select) {
      var qualifier = new TreePath(path, select.getExpression());
      if (!(scope.element(qualifier) instanceof TypeElement)) {
        Node object = receiver(qualifier);
        // It is an instance member only if it is a constant field.
        boolean instance =
            scope.element(path) instanceof VariableElement field
                && !field.getModifiers().contains(Modifier.STATIC);
        return new Node.Sequence(
            List.of(
                instance && !(object instanceof Node.Self)
                    ? new Node.NonNull(object, scope.at(path))
                    : object),
            value);
      }
    }
    return value;
  }

  @Override
  protected Node defaultAction(Tree tree, TreePath path) {
    return scope.refuse(
        path,
        Problem.CONSTRUCT,
        "this kind of expression",
        "Write it with the expressions of Java 21.");
  }

  @Override
  public Node visitInstanceOf(InstanceOfTree tree, TreePath path) {
    return new Patterns(scope).instanceOf(tree, path);
  }

  private static Node constant(@Nullable Object value) {
    return value == null
        ? new Node.Null()
        : value instanceof String text ? new Node.Text(text) : new Node.Literal(Constant.of(value));
  }

  @Override
  public Node visitLiteral(LiteralTree tree, TreePath path) {
    return constant(tree.getValue());
  }

  @Override
  public Node visitParenthesized(ParenthesizedTree tree, TreePath path) {
    return scope.expression(path, tree.getExpression());
  }

  @Override
  public Node visitIdentifier(IdentifierTree tree, TreePath path) {
    if (isSelf(tree.getName())) {
      return scope.self();
    } else if (!(scope.element(path) instanceof VariableElement variable)) {
      return new Node.Erroneous();
    } else if (variable.getKind().isField()) {
      return scope.erasure.restore(
          path,
          variable.asType(),
          field(path, variable, () -> scope.implicitReceiver(path, variable)));
    } else if (variable.getConstantValue() != null) {
      return constant(variable.getConstantValue());
    } else {
      return scope.variable(path, variable);
    }
  }

  @Override
  public Node visitMemberSelect(MemberSelectTree tree, TreePath path) {
    var qualifier = new TreePath(path, tree.getExpression());
    TypeMirror qualifierType = scope.javac.trees.getTypeMirror(qualifier);
    if (isSelf(tree.getIdentifier())) {
      return receiver(path);
    } else if (tree.getIdentifier().contentEquals("class")) {
      return new Node.ClassLiteral(scope.type(qualifier).javaName());
    } else if (qualifierType != null && qualifierType.getKind() == TypeKind.ARRAY) {
      return new Node.Length(translate(qualifier), scope.at(path));
    } else if (scope.element(path) instanceof VariableElement variable) {
      Node field = field(path, variable, () -> receiver(qualifier));
      return field instanceof Node.Field read && read.receiver() != null
          ? scope.erasure.restore(path, variable.asType(), field)
          : afterQualifier(path, tree, field);
    }
    return new Node.Erroneous();
  }

  private Node field(TreePath path, VariableElement field, Supplier<Node> receiver) {
    String name = field.getSimpleName().toString();
    Type type = scope.type(field.asType());
    if (field.getConstantValue() != null) {
      return constant(field.getConstantValue());
    } else if (field.getKind() == ElementKind.ENUM_CONSTANT && type instanceof EnumType enumType) {
      return new Node.Ordinal(enumType, enumType.constants().indexOf(name));
    }
    Node object = field.getModifiers().contains(Modifier.STATIC) ? null : receiver.get();

    return new Node.Field(
        scope.members.ref(field, scope.via(path, field), type), object, scope.at(path));
  }

  @Override
  public Node visitArrayAccess(ArrayAccessTree tree, TreePath path) {
    return new Node.Element(
        scope.expression(path, tree.getExpression()),
        scope.expression(path, tree.getIndex()),
        scope.at(path));
  }

  @Override
  public Node visitUnary(UnaryTree tree, TreePath path) {
    Node operand = scope.expression(path, tree.getExpression());
    return switch (tree.getKind()) {
      case UNARY_PLUS -> new Node.Cast((Primitive) scope.type(path), operand);
      case UNARY_MINUS -> new Node.Negate(operand);
      case LOGICAL_COMPLEMENT, BITWISE_COMPLEMENT -> new Node.Invert(operand);
      default ->
          new Node.Update(
              scope.type(new TreePath(path, tree.getExpression())),
              assigned(operand),
              tree.getKind().name().endsWith("INCREMENT") ? Operator.ADD : Operator.SUBTRACT,
              new Node.Literal(Constant.of(1)),
              tree.getKind().name().startsWith("POSTFIX"),
              scope.at(path));
    };
  }

  @Override
  public Node visitBinary(BinaryTree tree, TreePath path) {
    Node left = scope.expression(path, tree.getLeftOperand());
    Node right = scope.expression(path, tree.getRightOperand());
    Position at = scope.at(path);
    if (scope.type(path).equals(ClassType.STRING)) {
      return new Node.Concat(
          Stream.concat(
                  left instanceof Node.Concat first ? first.parts().stream() : Stream.of(left),
                  Stream.of(right))
              .toList(),
          at);
    } else if (comparesReferences(tree, path)) {
      Node same = new Node.Same(left, right, at);
      return tree.getKind() == Tree.Kind.EQUAL_TO ? same : new Node.Invert(same);
    }
    return new Node.Binary(operator(tree), left, right, at);
  }

  boolean comparesReferences(BinaryTree tree, TreePath path) {
    return (tree.getKind() == Tree.Kind.EQUAL_TO || tree.getKind() == Tree.Kind.NOT_EQUAL_TO)
        && Stream.of(tree.getLeftOperand(), tree.getRightOperand())
            .noneMatch(operand -> scope.type(new TreePath(path, operand)) instanceof Primitive);
  }

  @Override
  public Node visitAssignment(AssignmentTree tree, TreePath path) {
    return new Node.Assign(
        assigned(scope.expression(path, tree.getVariable())),
        scope.expression(path, tree.getExpression()),
        scope.at(path));
  }

  @Override
  public Node visitCompoundAssignment(CompoundAssignmentTree tree, TreePath path) {
    if (scope.unboxed(path).isEmpty()) {
      Node target = assigned(scope.expression(path, tree.getVariable()));
      return target instanceof Node.Name
          ? new Node.Assign(
              target,
              new Node.Concat(
                  List.of(target, scope.expression(path, tree.getExpression())), scope.at(path)),
              scope.at(path))
          : scope.refuse(
              path,
              Problem.CONSTRUCT,
              "+= on a string in a field or an element",
              "Build the string in a variable.");
    }
    return new Node.Update(
        scope.type(new TreePath(path, tree.getVariable())),
        assigned(scope.expression(path, tree.getVariable())),
        operator(tree),
        scope.expression(path, tree.getExpression()),
        false,
        scope.at(path));
  }

  private Node assigned(Node target) {
    scope.setsFields |= target instanceof Node.Field field && field.receiver() instanceof Node.Self;
    if (target instanceof Node.Name name) {
      scope.reassigned.add(name.local().number());
    }
    return target instanceof Node.Sequence qualified ? qualified.value() : target;
  }

  static Operator operator(Tree tree) {
    return Objects.requireNonNull(OPERATORS.get(tree.getKind().name().replace("_ASSIGNMENT", "")));
  }

  @Override
  public Node visitTypeCast(TypeCastTree tree, TreePath path) {
    var inner = new TreePath(path, tree.getExpression());
    Node operand = translate(inner);
    if (scope.type(path) instanceof Primitive type) {
      var box = scope.javac.types.boxedClass((PrimitiveType) scope.javac.trees.getTypeMirror(path));
      return new Node.Cast(
          type,
          scope.unboxed(inner).isPresent()
              ? operand
              : new Node.Downcast(scope.type(box.asType()), operand, scope.at(path)));
    }
    return scope.type(inner) instanceof Primitive || isUpcast(path, inner)
        ? operand
        : new Node.Downcast(scope.type(path), operand, scope.at(path));
  }

  @Override
  public Node visitConditionalExpression(ConditionalExpressionTree tree, TreePath path) {
    return new Node.Conditional(
        new Choices(scope).type(path),
        scope.expression(path, tree.getCondition()),
        scope.expression(path, tree.getTrueExpression()),
        scope.expression(path, tree.getFalseExpression()),
        scope.at(path));
  }

  @Override
  public Node visitNewArray(NewArrayTree tree, TreePath path) {
    ArrayType type = (ArrayType) scope.type(path);
    return tree.getInitializers() == null
        ? new Node.NewArray(type, scope.expressions(path, tree.getDimensions()), scope.at(path))
        : new Node.ArrayLiteral(
            type, scope.expressions(path, tree.getInitializers()), scope.at(path));
  }

  @Override
  public Node visitSwitchExpression(SwitchExpressionTree tree, TreePath path) {
    return scope.statements.switchOf(
        path, tree.getExpression(), tree.getCases(), new Choices(scope).type(path));
  }

  @Override
  public Node visitMethodInvocation(MethodInvocationTree tree, TreePath path) {
    return scope.calls.invocation(tree, path);
  }

  @Override
  public Node visitNewClass(NewClassTree tree, TreePath path) {
    return scope.calls.creation(tree, path);
  }

  @Override
  public Node visitLambdaExpression(LambdaExpressionTree tree, TreePath path) {
    return scope.calls.lambda(tree, path);
  }

  @Override
  public Node visitMemberReference(MemberReferenceTree tree, TreePath path) {
    return scope.calls.reference(tree, path);
  }
}
