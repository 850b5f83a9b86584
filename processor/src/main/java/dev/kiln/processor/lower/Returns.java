package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.Node;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds return statements. */
final class Returns {
  private Returns() {}

  /** Whether there are statements, and none before the last can return. */
  static boolean onlyAtEnd(List<Node> statements) {
    return !statements.isEmpty()
        && statements.stream().limit(statements.size() - 1L).noneMatch(Returns::canReturn);
  }

  static boolean canReturn(Node node) {
    return has(node, Node.Return.class::isInstance);
  }

  /** Whether it may jump to anywhere but its end. It errs towards yes. */
  static boolean canLeave(Node node) {
    return has(
        node,
        part ->
            part instanceof Node.Return
                || part instanceof Node.Break
                || part instanceof Node.Continue);
  }

  private static boolean has(Node node, Predicate<Node> test) {
    return test.test(node) || statements(node).anyMatch(part -> has(part, test));
  }

  private static Stream<Node> statements(Node node) {
    if (node instanceof Node.Block block) {
      return block.statements().stream();
    } else if (node instanceof Node.If branch) {
      return Stream.of(branch.then(), branch.otherwise());
    } else if (node instanceof Node.Try attempt) {
      return Stream.of(
              Stream.of(attempt.body()),
              attempt.catches().stream().map(Node.Catch::body),
              Stream.ofNullable(attempt.finalizer()))
          .flatMap(some -> some);
    } else if (node instanceof Node.Loop loop) {
      return Stream.of(loop.body(), loop.step());
    } else if (node instanceof Node.Labelled labelled) {
      return Stream.of(labelled.body());
    } else if (node instanceof Node.Switch choice) {
      return choice.cases().stream().flatMap(group -> group.statements().stream());
    }
    return Stream.empty();
  }

  /** Whether a return outside any loop gives the value of the call at that place. */
  static boolean isTailCall(Node node, Position call) {
    if (node instanceof Node.Block block) {
      return block.statements().stream().anyMatch(statement -> isTailCall(statement, call));
    } else if (node instanceof Node.If branch) {
      return isTailCall(branch.then(), call) || isTailCall(branch.otherwise(), call);
    }
    return node instanceof Node.Return end && end.value() != null && gives(end.value(), call);
  }

  private static boolean gives(Node value, Position call) {
    return value instanceof Node.Conditional choice
        ? !(choice.type() instanceof Primitive)
            && (gives(choice.then(), call) || gives(choice.otherwise(), call))
        : value instanceof Node.Call made && made.at().equals(call);
  }
}
