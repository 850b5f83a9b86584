package dev.kiln.processor.front;

import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.kiln.processor.model.Annotations;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.Element;

/** Reads {@code @Unroll} from the variables of a loop. */
final class Unrolls {
  private static final int MOST = 1024;

  private Unrolls() {}

  /** The number for {@link Node.Loop#unroll}. */
  static int of(MethodScope scope, TreePath loop, List<? extends Tree> declarations) {
    for (Tree declaration : declarations) {
      Element variable =
          declaration instanceof VariableTree
              ? scope.element(new TreePath(loop, declaration))
              : null;
      if (variable != null && Annotations.has(variable, "Unroll")) {
        int times = Annotations.number(variable, "Unroll", "value").orElse(0);
        return times == 0 ? -1 : times;
      }
    }
    return 0;
  }

  /** What is wrong with the annotation on a variable that a statement declares. */
  static Optional<String> mistake(Element variable, TreePath declaration) {
    if (!Annotations.has(variable, "Unroll")) {
      return Optional.empty();
    }
    int times = Annotations.number(variable, "Unroll", "value").orElse(0);
    Tree around = declaration.getParentPath().getLeaf();
    if (!(around instanceof ForLoopTree || around instanceof EnhancedForLoopTree)) {
      return Optional.of("belongs on the variable that a for statement declares");
    }
    return times < 0 || times > MOST
        ? Optional.of("takes a number from 1 to " + MOST)
        : Optional.empty();
  }
}
