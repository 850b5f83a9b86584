package dev.kiln.compiler.classfile;

import java.util.List;

/**
 * The body of a method, without what JaCoCo or Kiln has added to it. Places in it are numbers of
 * instructions, and a range excludes its end.
 */
public record Code(List<Instruction> instructions, List<Handler> handlers, List<Local> locals) {
  /** A row of the exception table. The class is empty if it catches everything. */
  public record Handler(int from, int to, int target, String className) {}

  /** A local variable, if the compiler has kept their names. */
  public record Local(int from, int to, int slot, String name, boolean isBoolean) {}
}
