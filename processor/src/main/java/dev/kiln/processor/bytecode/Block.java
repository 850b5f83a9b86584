package dev.kiln.processor.bytecode;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Steps that run in order. */
final class Block {
  /** The number of its first instruction. */
  final int position;

  final List<Op> code = new ArrayList<>();

  /** For a test, where true and false lead. For a switch, the default and then each key's. */
  final List<Block> successors = new ArrayList<>();

  /** In the order in which they are tried. */
  final List<Handler> handlers = new ArrayList<>();

  /** Those that jump or throw to it, each once. */
  final List<Block> predecessors = new ArrayList<>();

  boolean isSwitch;
  boolean isHandler;

  /** Its place in reverse postorder, where only the jump that repeats a loop goes backwards. */
  int order;

  record Handler(String className, Block block) {}

  Block(int position) {
    this.position = position;
  }

  boolean isTest() {
    return !isSwitch && successors.size() == 2;
  }

  /** Its successors and handlers, each once. */
  List<Block> targets() {
    return Stream.concat(successors.stream(), handlers.stream().map(Handler::block))
        .distinct()
        .toList();
  }
}
