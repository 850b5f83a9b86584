package dev.kiln.runtime.check;

import java.util.List;
import java.util.Map;

/**
 * The stored code of one kernel.
 *
 * @param givens the register of each constant and of each number from the host, by its word
 */
record Listing(
    List<Instruction> code,
    List<Declared> memories,
    List<Place> places,
    int registers,
    Map<String, Integer> givens) {
  /** The first registers are an item's ids and its range's sizes, each for three dimensions. */
  static final int IDS = 18;

  /** Where an item starts. */
  static final int BODY = 0;

  /** Where the code starts that runs once in a launch. */
  static final int SETUP = 1;

  enum Space {
    GLOBAL,
    LOCAL,
    PRIVATE,
    IMAGE,
    RESULT
  }

  /** A memory. Its input is -1 if the kernel declares it. */
  record Declared(Space space, String name, int input, List<Leaf> leaves) {}

  /** A primitive of an element: its descriptor, and its byte offset as in device memory. */
  record Leaf(char type, int offset) {}

  /** A source line. Its caller is an earlier place, or -1. */
  record Place(int caller, StackTraceElement frame) {}

  /** Whether the items of a group ever wait for each other. */
  boolean waits() {
    return code.stream().anyMatch(step -> step.op.waits());
  }
}
