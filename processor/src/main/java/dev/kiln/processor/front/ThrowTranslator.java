package dev.kiln.processor.front;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.Node;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Translates a throw or a failed assertion, whose message must be a constant. */
final class ThrowTranslator {
  private final MethodScope scope;

  ThrowTranslator(MethodScope scope) {
    this.scope = scope;
  }

  Node thrown(TreePath path) {
    if (path.getLeaf() instanceof ParenthesizedTree inner) {
      return thrown(new TreePath(path, inner.getExpression()));
    }
    if (path.getLeaf() instanceof NewClassTree created
        && created.getClassBody() == null
        && created.getArguments().size() <= 1) {
      if (!(scope.element(path) instanceof ExecutableElement constructor)) {
        return new Node.Erroneous();
      }
      TypeElement type = TypeReader.ownerOf(constructor);
      boolean standsAlone =
          type.getNestingKind() == NestingKind.TOP_LEVEL
              || type.getModifiers().contains(Modifier.STATIC);
      boolean takesText =
          constructor.getParameters().stream()
              .allMatch(p -> scope.javac.types.isAssignable(named("java.lang.String"), p.asType()));
      if (standsAlone
          && takesText
          && (is(type, "java.lang.RuntimeException") || is(type, "java.lang.Error"))) {
        return failure(
            path,
            scope.members.name(type),
            created.getArguments().isEmpty() ? null : created.getArguments().get(0));
      }
    }
    return scope.refuse(path, Problem.THROW);
  }

  Node failure(TreePath path, String exception, @Nullable ExpressionTree message) {
    if (message == null) {
      return new Node.Throw(exception, null, scope.at(path));
    }
    return text(new TreePath(path, message))
        .<Node>map(text -> new Node.Throw(exception, text, scope.at(path)))
        .orElseGet(() -> scope.refuse(path, Problem.THROW));
  }

  private Optional<String> text(TreePath path) {
    Tree tree = path.getLeaf();
    var folding = new Folding(scope);
    if (scope.type(path) instanceof Primitive) {
      return folding.constant(path).map(ThrowTranslator::text);
    } else if (tree instanceof LiteralTree literal) {
      return Optional.ofNullable(literal.getValue()).map(Object::toString);
    } else if (tree instanceof ParenthesizedTree inner) {
      return text(new TreePath(path, inner.getExpression()));
    } else if (tree instanceof TypeCastTree cast) {
      return text(new TreePath(path, cast.getExpression()));
    } else if (tree instanceof ConditionalExpressionTree) {
      return folding.keptBranch(path).flatMap(this::text);
    } else if (tree instanceof BinaryTree sum) {
      return text(new TreePath(path, sum.getLeftOperand()))
          .flatMap(
              left -> text(new TreePath(path, sum.getRightOperand())).map(right -> left + right));
    }
    return scope.element(path) instanceof VariableElement variable
        ? Optional.ofNullable(variable.getConstantValue()).map(Object::toString)
        : Optional.empty();
  }

  private static String text(Constant value) {
    return switch (value.type()) {
      case BOOLEAN -> String.valueOf(value.bits() != 0);
      case CHAR -> String.valueOf((char) value.bits());
      case FLOAT -> String.valueOf((float) value.real());
      case DOUBLE -> String.valueOf(value.real());
      default -> String.valueOf(value.bits());
    };
  }

  private boolean is(TypeElement type, String parent) {
    return scope.javac.types.isSubtype(type.asType(), named(parent));
  }

  private TypeMirror named(String name) {
    return scope.javac.elements.getTypeElement(name).asType();
  }
}
