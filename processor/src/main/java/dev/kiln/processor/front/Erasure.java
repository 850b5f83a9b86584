package dev.kiln.processor.front;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Node;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;

/** Adds the casts that javac adds where a value comes out of generic code. */
final class Erasure {
  private final MethodScope scope;

  Erasure(MethodScope scope) {
    this.scope = scope;
  }

  /** The cast is to what the place needs, which may be less than the value's type promises. */
  Node restore(TreePath path, TypeMirror declared, Node value) {
    Type promised = scope.type(path);
    Type needed = promised.equals(scope.type(declared)) ? Marker.VOID : needed(path);
    if (needed == Marker.VOID) {
      return value;
    }
    Type type = needed instanceof Primitive ? promised : needed;
    // Neither needs to know whose code one of the host's objects runs.
    boolean plain =
        type.javaName().equals(Number.class.getName())
            || (path.getParentPath().getLeaf() instanceof InstanceOfTree
                && promised.javaName().startsWith("java."));
    return new Node.Downcast(type, plain ? type : promised, value, scope.at(path));
  }

  /** Void where nothing is cast. */
  private Type needed(TreePath path) {
    Tree tree = path.getLeaf();
    TreePath around = path.getParentPath();
    Tree parent = around.getLeaf();
    if (parent instanceof ParenthesizedTree) {
      return needed(around);
    } else if ((parent instanceof UnaryTree && parent.getKind().name().endsWith("CREMENT"))
        || parent instanceof ExpressionStatementTree
        || (parent instanceof CompoundAssignmentTree update && update.getVariable().equals(tree))) {
      return Marker.VOID;
    } else if (parent instanceof AssignmentTree assignment) {
      var target = new TreePath(around, assignment.getVariable());
      return assignment.getVariable().equals(tree)
          ? Marker.VOID
          : scope.element(target) instanceof VariableElement variable
              ? scope.type(variable.asType())
              : scope.type(target);
    } else if (parent instanceof VariableTree
        || parent instanceof TypeCastTree
        || parent instanceof ConditionalExpressionTree) {
      return parent instanceof ConditionalExpressionTree choice
              && choice.getCondition().equals(tree)
          ? Primitive.BOOLEAN
          : scope.type(around);
    } else if (parent instanceof InstanceOfTree || isUntyped(around)) {
      return ClassType.OBJECT;
    } else if (parent instanceof NewArrayTree made && made.getInitializers() != null) {
      return ((ArrayType) scope.type(around)).element();
    } else if (parent instanceof ReturnTree || parent instanceof LambdaExpressionTree) {
      while (!(around.getLeaf() instanceof MethodTree
          || around.getLeaf() instanceof LambdaExpressionTree)) {
        around = around.getParentPath();
      }
      return scope.type(
          scope.element(around) instanceof ExecutableElement method
                  && around.getLeaf() instanceof MethodTree
              ? method.getReturnType()
              : scope.calls.signature(around).getReturnType());
    }
    List<? extends Tree> arguments =
        parent instanceof MethodInvocationTree call
            ? call.getArguments()
            : parent instanceof NewClassTree made ? made.getArguments() : List.of();
    int place = arguments.indexOf(tree);
    if (place >= 0 && scope.element(around) instanceof ExecutableElement method) {
      List<? extends TypeMirror> parameters = parameters(around, method);
      Type type = scope.type(parameters.get(Math.min(place, parameters.size() - 1)));
      return method.isVarArgs() && place >= parameters.size() - 1 && type instanceof ArrayType array
          ? scope.type(path) instanceof ArrayType ? scope.type(path) : array.element()
          : type;
    }
    return scope.type(path);
  }

  /** Whether it is an operator that takes any objects. */
  private boolean isUntyped(TreePath path) {
    return path.getLeaf() instanceof BinaryTree binary
        && (scope.type(path).equals(ClassType.STRING)
            || scope.expressions.comparesReferences(binary, path));
  }

  /** The types of a method's parameters at a call, with the type arguments put in. */
  List<? extends TypeMirror> parameters(TreePath call, ExecutableElement method) {
    TypeMirror type =
        call.getLeaf() instanceof MethodInvocationTree tree
            ? scope.javac.trees.getTypeMirror(new TreePath(call, tree.getMethodSelect()))
            : call.getLeaf() instanceof NewClassTree
                    && scope.javac.trees.getTypeMirror(call) instanceof DeclaredType made
                ? scope.javac.types.asMemberOf(made, method)
                : null;
    return (type instanceof ExecutableType exact
                && exact.getParameterTypes().size() == method.getParameters().size()
            ? exact
            : (ExecutableType) method.asType())
        .getParameterTypes();
  }
}
