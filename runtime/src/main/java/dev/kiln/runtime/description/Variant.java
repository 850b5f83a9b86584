package dev.kiln.runtime.description;

import java.util.List;
import java.util.function.Supplier;

/** One program for a kernel. It compares by identity, so that back ends can cache by it cheaply. */
public final class Variant {
  /**
   * A parameter of the entry.
   *
   * @param index the input or dimension that it comes from, or a number of bytes
   * @param path the positions of the record components that lead to a value
   */
  public record Argument(Kind kind, int index, List<Integer> path) {}

  /** What a parameter of the entry is given. */
  public enum Kind {
    VALUE,
    BUFFER,
    IMAGE,
    SAMPLER,
    LOCALBYTES,
    START,
    LENGTH,
    ROWS,
    LOCAL,
    ORIGIN,
    SIZE,
    END,
    FAULT,
    PARTIALS,
    SCRATCH
  }

  private final String label;
  private final String entry;
  private final Supplier<String> program;
  private final boolean distinct;
  private final int[] conditions;
  private final int width;
  private final List<Argument> arguments;
  private final boolean canFault;

  Variant(
      String label,
      String entry,
      Supplier<String> program,
      boolean distinct,
      List<Integer> conditions,
      int width,
      List<Argument> arguments) {
    this.label = label;
    this.entry = entry;
    this.program = program;
    this.distinct = distinct;
    this.conditions = conditions.stream().mapToInt(Integer::intValue).toArray();
    this.width = width;
    this.arguments = List.copyOf(arguments);
    canFault = arguments.stream().anyMatch(argument -> argument.kind() == Kind.FAULT);
  }

  public String label() {
    return label;
  }

  public String entry() {
    return entry;
  }

  /** The OpenCL C of this variant alone. */
  public String program() {
    return program.get();
  }

  /** Whether it assumes that no written array shares memory with another input. */
  public boolean needsDistinct() {
    return distinct;
  }

  /** Whether it may run, given the values of the kernel's terms. */
  public boolean applies(long[] terms, boolean arraysAreDistinct) {
    for (int condition : conditions) {
      if (!Terms.holds(terms[condition])) {
        return false;
      }
    }
    return arraysAreDistinct || !distinct;
  }

  boolean isUnconditional() {
    return !distinct && conditions.length == 0;
  }

  /** The number of neighbours in dimension 0 that one work-item handles. */
  public int width() {
    return width;
  }

  public List<Argument> arguments() {
    return arguments;
  }

  public boolean canFault() {
    return canFault;
  }
}
