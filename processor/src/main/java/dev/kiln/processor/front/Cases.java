package dev.kiln.processor.front;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks at the labels of a case without the API for patterns, which is a preview in Java 17. */
final class Cases {
  private Cases() {}

  static boolean hasPattern(CaseTree tree) {
    List<Tree> children = new ArrayList<>();
    tree.accept(
        new com.sun.source.util.TreeScanner<@Nullable Void, @Nullable Void>() {
          @Override
          public @Nullable Void scan(@Nullable Tree child, @Nullable Void unused) {
            if (child != null) {
              children.add(child);
            }
            return null;
          }
        },
        null);
    return children.stream().anyMatch(child -> child.getKind().name().contains("PATTERN"));
  }
}
