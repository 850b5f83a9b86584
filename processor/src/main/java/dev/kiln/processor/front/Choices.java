package dev.kiln.processor.front;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;

/**
 * The type in which javac evaluates the branches of {@code ?:} and of a switch expression. If such
 * a float expression is widened to double and is not in parentheses, javac converts an int or long
 * branch straight to double, although the language says to round it to float first. Where it knows
 * the condition, it does round the branch that it keeps, but drops the parentheses. Kernels do as
 * the JVM does.
 */
final class Choices {
  private final MethodScope scope;
  private final Folding folding;

  Choices(MethodScope scope) {
    this.scope = scope;
    folding = new Folding(scope);
  }

  Type type(TreePath choice) {
    Type own = scope.type(choice);
    return own.equals(Primitive.FLOAT)
            && wanted(choice).equals(Primitive.DOUBLE)
            && folding.keptBranch(choice).map(scope::type).orElse(own).equals(own)
        ? Primitive.DOUBLE
        : own;
  }

  /** The type that the context converts an expression to; void if it converts nothing. */
  private Type wanted(TreePath path) {
    TreePath around = path.getParentPath();
    Tree parent = around.getLeaf();
    return switch (parent.getKind()) {
      case VARIABLE, ASSIGNMENT, TYPE_CAST, PLUS, MINUS, MULTIPLY, DIVIDE, REMAINDER ->
          scope.type(around);
      case LESS_THAN, LESS_THAN_EQUAL, GREATER_THAN, GREATER_THAN_EQUAL, EQUAL_TO, NOT_EQUAL_TO ->
          otherOperand(around, path.getLeaf());
      case PARENTHESIZED -> folding.isReplaced(path) ? wanted(around) : Marker.VOID;
      case CONDITIONAL_EXPRESSION -> type(around);
      case NEW_ARRAY ->
          scope.type(around) instanceof ArrayType array ? array.element() : Marker.VOID;
      case CASE, YIELD ->
          type(enclosing(around, Set.of(Tree.Kind.SWITCH_EXPRESSION, Tree.Kind.METHOD)));
      case RETURN, LAMBDA_EXPRESSION ->
          result(enclosing(around, Set.of(Tree.Kind.LAMBDA_EXPRESSION, Tree.Kind.METHOD)));
      case METHOD_INVOCATION ->
          parameter(around, ((MethodInvocationTree) parent).getArguments().indexOf(path.getLeaf()));
      case NEW_CLASS ->
          parameter(around, ((NewClassTree) parent).getArguments().indexOf(path.getLeaf()));
      default -> parent instanceof CompoundAssignmentTree ? scope.type(around) : Marker.VOID;
    };
  }

  private Type otherOperand(TreePath comparison, Tree operand) {
    var tree = (BinaryTree) comparison.getLeaf();
    Tree left = tree.getLeftOperand();
    return scope.type(
        new TreePath(comparison, left.equals(operand) ? tree.getRightOperand() : left));
  }

  private Type result(TreePath function) {
    return scope.type(
        function.getLeaf() instanceof MethodTree
            ? ((ExecutableElement) scope.member).getReturnType()
            : scope.calls.signature(function).getReturnType());
  }

  private Type parameter(TreePath call, int position) {
    if (position < 0 || !(scope.element(call) instanceof ExecutableElement method)) {
      return Marker.VOID;
    }
    Type type =
        scope.type(
            method
                .getParameters()
                .get(Math.min(position, method.getParameters().size() - 1))
                .asType());
    return type instanceof ArrayType variableArguments ? variableArguments.element() : type;
  }

  private static TreePath enclosing(TreePath path, Set<Tree.Kind> kinds) {
    return kinds.contains(path.getLeaf().getKind()) ? path : enclosing(path.getParentPath(), kinds);
  }
}
