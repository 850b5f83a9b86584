package dev.kiln.processor.front;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.Node;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;

/**
 * Translates expressions whose values a device never needs, for their writes and faults alone. So
 * they may make text, which a device cannot.
 */
final class Effects {
  private Effects() {}

  /** What Java does before a call: it evaluates the receiver and the arguments. */
  static Node ofOperands(MethodScope scope, TreePath call) {
    var tree = (MethodInvocationTree) call.getLeaf();
    Stream<Node> receiver =
        tree.getMethodSelect() instanceof MemberSelectTree member
            ? Stream.of(of(scope, new TreePath(call, member), member.getExpression()))
            : Stream.empty();
    Stream<Node> arguments = tree.getArguments().stream().map(one -> of(scope, call, one));
    return new Node.Block(Stream.concat(receiver, arguments).toList());
  }

  private static Node of(MethodScope scope, TreePath parent, Tree tree) {
    var path = new TreePath(parent, tree);
    if (tree instanceof LiteralTree || isName(tree)) {
      return new Node.Block(List.of());
    } else if (tree instanceof ParenthesizedTree inner) {
      return of(scope, path, inner.getExpression());
    } else if (tree instanceof BinaryTree sum && tree.getKind() == Tree.Kind.PLUS) {
      return new Node.Block(
          List.of(of(scope, path, sum.getLeftOperand()), of(scope, path, sum.getRightOperand())));
    } else if (tree instanceof ConditionalExpressionTree choice) {
      return new Node.If(
          scope.expression(path, choice.getCondition()),
          of(scope, path, choice.getTrueExpression()),
          of(scope, path, choice.getFalseExpression()));
    } else if (tree instanceof MethodInvocationTree call
        && scope.element(new TreePath(path, call.getMethodSelect()))
            instanceof ExecutableElement method
        && makesText(method)) {
      return ofOperands(scope, path);
    }
    return scope.expression(parent, tree);
  }

  private static boolean isName(Tree tree) {
    return tree instanceof IdentifierTree
        || (tree instanceof MemberSelectTree member && isName(member.getExpression()));
  }

  /** Such as {@code String.format} and {@code Arrays.toString}. */
  private static boolean makesText(ExecutableElement method) {
    return method.getModifiers().contains(Modifier.STATIC)
        && method.getReturnType().toString().equals("java.lang.String")
        && TypeReader.ownerOf(method).getQualifiedName().toString().startsWith("java.");
  }
}
