package dev.kiln.processor.front;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreeScanner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the writes that expressions spell out. It does not look into the methods they call. */
final class Effects extends TreeScanner<@Nullable Void, @Nullable Void> {
  private boolean found;

  private Effects() {}

  /** Whether any assigns, increments, decrements, or calls one of Aparapi's atomics. */
  static boolean in(List<? extends Tree> trees) {
    var effects = new Effects();
    effects.scan(trees, null);
    return effects.found;
  }

  @Override
  public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
    found |=
        tree instanceof AssignmentTree
            || tree instanceof CompoundAssignmentTree
            || (tree instanceof UnaryTree && tree.getKind().name().endsWith("CREMENT"))
            || (tree instanceof MethodInvocationTree call
                && call.getMethodSelect().toString().matches("(.*[.])?atomic(?!Get$)[A-Z]\\w*"));
    return super.scan(tree, null);
  }
}
