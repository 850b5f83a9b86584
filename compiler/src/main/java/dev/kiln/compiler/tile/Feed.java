package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Opcode.Op;

/** How the tiles of a {@link Pipeline} travel to local memory: by the copies of each thread. */
class Feed {
  final Group group;

  Feed(Group group) {
    this.group = group;
  }

  /** Comes before the loop, whose stages no thread reads any more. */
  void open() {}

  /** Starts to load one of the copies of a stage, and gives what decodes it. */
  Runnable load(Step step, Stage stage, Expr copy) {
    return new Filling(group, stage, copy).from(step);
  }

  /** Follows the loads of a turn. */
  void loaded(Expr copy) {}

  /** Follows them even if the loop has no such turn. */
  void fetched() {
    group.run(Op.COMMIT_COPIES);
  }

  /** Waits for the tiles of the present turn, while those of some later ones are on their way. */
  void await(Expr copy, int later) {
    group.awaitCopies(later);
  }

  void close() {}
}
