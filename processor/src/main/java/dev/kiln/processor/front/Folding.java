package dev.kiln.processor.front;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/**
 * Which branch of {@code ?:} javac keeps. Its supported API gives the values of constant variables
 * but not of expressions, so they are worked out again here.
 */
final class Folding {
  private static final Constant TRUE = Constant.of(true);

  private final MethodScope scope;

  Folding(MethodScope scope) {
    this.scope = scope;
  }

  /** The only branch that javac compiles, if this is a {@code ?:} whose condition it knows. */
  Optional<TreePath> keptBranch(TreePath path) {
    if (!(path.getLeaf() instanceof ConditionalExpressionTree choice)) {
      return Optional.empty();
    }
    return condition(new TreePath(path, choice.getCondition()))
        .map(test -> test ? choice.getTrueExpression() : choice.getFalseExpression())
        .map(branch -> new TreePath(path, branch));
  }

  /** javac knows more conditions than the language calls constant, such as {@code false && x}. */
  Optional<Boolean> condition(TreePath path) {
    Tree tree = path.getLeaf();
    if (tree instanceof ParenthesizedTree inner) {
      TreePath content = new TreePath(path, inner.getExpression());
      return isReplaced(content) ? condition(content) : constant(path).map(TRUE::equals);
    } else if (tree instanceof UnaryTree not) {
      return condition(new TreePath(path, not.getExpression())).map(value -> !value);
    } else if (tree instanceof BinaryTree lazy && ExpressionTranslator.operator(tree).isLazy()) {
      boolean decisive = tree.getKind() == Tree.Kind.CONDITIONAL_OR;
      return condition(new TreePath(path, lazy.getLeftOperand()))
          .flatMap(
              left ->
                  left == decisive
                      ? Optional.of(left)
                      : condition(new TreePath(path, lazy.getRightOperand())));
    } else if (tree instanceof ConditionalExpressionTree) {
      return keptBranch(path).flatMap(this::condition);
    }
    return constant(path).map(TRUE::equals);
  }

  /** Whether javac puts another tree in this one's place, and so drops parentheses round it. */
  boolean isReplaced(TreePath path) {
    Tree tree = path.getLeaf();
    if (tree instanceof ParenthesizedTree inner) {
      return isReplaced(new TreePath(path, inner.getExpression()));
    } else if (tree instanceof BinaryTree lazy && ExpressionTranslator.operator(tree).isLazy()) {
      return condition(new TreePath(path, lazy.getLeftOperand())).isPresent();
    } else if (tree instanceof SwitchExpressionTree choice) {
      return scope.type(new TreePath(path, choice.getExpression())) instanceof EnumType;
    }
    return keptBranch(path).isPresent();
  }

  /** The value of a constant expression of the language. */
  Optional<Constant> constant(TreePath path) {
    Tree tree = path.getLeaf();
    if (!(scope.type(path) instanceof Primitive type)) {
      return Optional.empty();
    } else if (tree instanceof LiteralTree literal) {
      return Optional.of(Constant.of(literal.getValue()));
    } else if (tree instanceof ParenthesizedTree inner) {
      return constant(path, inner.getExpression());
    } else if (tree instanceof TypeCastTree cast) {
      return constant(path, cast.getExpression()).map(value -> value.to(type));
    } else if (tree instanceof UnaryTree unary) {
      return constant(path, unary.getExpression()).map(value -> unary(tree, value.to(type)));
    } else if (tree instanceof BinaryTree binary) {
      Operator operator = ExpressionTranslator.operator(tree);
      return constant(path, binary.getLeftOperand())
          .flatMap(
              a -> constant(path, binary.getRightOperand()).flatMap(b -> binary(operator, a, b)));
    } else if (tree instanceof ConditionalExpressionTree choice) {
      Optional<Constant> then = constant(path, choice.getTrueExpression());
      Optional<Constant> otherwise = constant(path, choice.getFalseExpression());
      return constant(path, choice.getCondition())
          .filter(test -> then.isPresent() && otherwise.isPresent())
          .flatMap(test -> test.equals(TRUE) ? then : otherwise)
          .map(value -> value.to(type));
    } else if (tree instanceof MemberSelectTree select
        && !(scope.element(new TreePath(path, select.getExpression())) instanceof TypeElement)) {
      return Optional.empty();
    }
    return scope.element(path) instanceof VariableElement variable
        ? Optional.ofNullable(variable.getConstantValue()).map(Constant::of)
        : Optional.empty();
  }

  private Optional<Constant> constant(TreePath parent, Tree tree) {
    return constant(new TreePath(parent, tree));
  }

  private static Constant unary(Tree tree, Constant value) {
    return switch (tree.getKind()) {
      case UNARY_MINUS -> value.negated();
      case LOGICAL_COMPLEMENT -> Constant.of(!value.equals(TRUE));
      case BITWISE_COMPLEMENT -> new Constant(value.type(), ~value.bits());
      default -> value;
    };
  }

  private static Optional<Constant> binary(Operator operator, Constant a, Constant b) {
    Primitive type = operator.isShift() ? a.type().promoted() : a.type().promotedWith(b.type());
    return a.to(type).apply(operator, b.to(type));
  }
}
