package dev.kiln.processor.site;

import dev.kiln.compiler.diagnostic.Position;
import java.util.List;

/**
 * How to find a call in its class file, and what to link it to. Lambdas are found by their order,
 * because the names of their methods differ between versions of javac.
 *
 * @param method the one that it is written in, as the class file calls it
 * @param kernel empty for a launch that has no kernel of its own
 * @param captured how many of the kernel's arguments the lambdas hold
 */
public record Anchor(
    String method,
    int line,
    String callee,
    Position at,
    String kernel,
    int captured,
    List<Lambda> lambdas) {

  /**
   * A function that the kernel holds.
   *
   * @param place among the chain's functions or the launch's arguments
   * @param distance how many other lambdas are made between it and the call; -1 if it holds nothing
   *     to read
   * @param receiver the argument that takes {@code this} or a method reference's receiver, or -1
   * @param bound whether it is a method reference that holds its receiver
   * @param variables in the order of their first use
   */
  public record Lambda(
      int place, int distance, int receiver, boolean bound, List<Variable> variables) {}

  /**
   * A captured variable.
   *
   * @param type the name of its erased type
   * @param ordered whether javac surely captures it at its first use
   */
  public record Variable(String name, String type, int argument, boolean ordered) {}
}
