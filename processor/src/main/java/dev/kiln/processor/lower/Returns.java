package dev.kiln.processor.lower;

import dev.kiln.processor.tree.Node;
import java.util.List;

/** Finds return statements. */
final class Returns {
  private Returns() {}

  /** Whether there are statements, and none before the last can return. */
  static boolean onlyAtEnd(List<Node> statements) {
    return !statements.isEmpty()
        && statements.stream().limit(statements.size() - 1L).noneMatch(Returns::canReturn);
  }

  static boolean canReturn(Node node) {
    if (node instanceof Node.Block block) {
      return block.statements().stream().anyMatch(Returns::canReturn);
    } else if (node instanceof Node.If branch) {
      return canReturn(branch.then()) || canReturn(branch.otherwise());
    } else if (node instanceof Node.Try attempt) {
      return canReturn(attempt.body())
          || attempt.catches().stream().anyMatch(handler -> canReturn(handler.body()))
          || (attempt.finalizer() != null && canReturn(attempt.finalizer()));
    } else if (node instanceof Node.Loop loop) {
      return canReturn(loop.body()) || canReturn(loop.step());
    } else if (node instanceof Node.Labelled labelled) {
      return canReturn(labelled.body());
    } else if (node instanceof Node.Switch choice) {
      return choice.cases().stream()
          .flatMap(group -> group.statements().stream())
          .anyMatch(Returns::canReturn);
    }
    return node instanceof Node.Return;
  }
}
