package dev.kiln.tests.generator;

import java.util.List;

/**
 * A class with one random kernel.
 *
 * @param group the number of items that a group must have, or 0; at rank 2 they form two rows
 */
public record Program(
    long seed, Shape shape, int rank, int group, List<Input> inputs, String source) {
  /** Ends a line without which the program could race or run for ever. */
  public static final String NEEDED = " // needed";

  /** The program of this seed. */
  public static Program of(long seed) {
    return new Kernels(seed).program();
  }

  /** The qualified name of the class. */
  public String className() {
    return "random." + simpleName(seed);
  }

  /** The same inputs with other text. */
  public Program withSource(String text) {
    return new Program(seed, shape, rank, group, inputs, text);
  }

  static String simpleName(long seed) {
    return "P" + Long.toUnsignedString(seed);
  }

  /** What a program is mostly made of. */
  public enum Shape {
    /** Expressions and statements on every type. */
    ARITHMETIC,
    /** Objects, null and recursion. */
    OBJECTS,
    /** Each item reads and writes its own elements. */
    ELEMENTWISE,
    /** Index arithmetic, guards and loops in one dimension. */
    INDEXING,
    /** The same in two or three dimensions. */
    GRID,
    /** Loops whose bounds are read from an array. */
    SPARSE,
    /** A reduction. */
    REDUCTION,
    /** Local memory and barriers. */
    BARRIERS
  }
}
