package dev.kiln.compiler.merge;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How many indexes one work-item takes in each dimension. Its text is like {@code 4x8u2s32}.
 *
 * @param unroll how many turns of an inner loop run as one; 0 for a kernel that is left as it is
 * @param spacing the distance between an item's indexes in dimension 0, which is a power of two
 */
public record Merge(int x, int y, int z, int unroll, int spacing) {
  public static final Merge NONE = new Merge(1, 1, 1, 0, 1);

  /** Reads what {@link #toString} gives. */
  public static Merge parse(String text) {
    Matcher parts =
        Pattern.compile("N(?:xN)?(?:xN)?(?:uN)?(?:sN)?".replace("N", "([1-9]\\d?)")).matcher(text);
    if (!parts.matches() || Integer.bitCount(number(parts, 5)) != 1) {
      throw new IllegalArgumentException("Not a merge: " + text);
    }
    return new Merge(
        number(parts, 1), number(parts, 2), number(parts, 3), number(parts, 4), number(parts, 5));
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 1 : Integer.parseInt(parts.group(group));
  }

  /** Whether a merged kernel is built for this very value of an int that a launch gives it. */
  public static boolean isConstant(long value) {
    return value >= 0 && value <= Unrolling.MOST_TURNS;
  }

  /** Whether the kernel is left as it is. */
  public boolean isNone() {
    return unroll == 0;
  }

  public int factor(int dimension) {
    return dimension == 0 ? x : dimension == 1 ? y : z;
  }

  public int spacing(int dimension) {
    return dimension == 0 && x > 1 ? spacing : 1;
  }

  /** How many items become one. */
  public int lanes() {
    return x * y * z;
  }

  /** The work-items for a size. Each index past the last whole block has one of its own. */
  public int items(int dimension, int size) {
    int whole = size / (factor(dimension) * spacing(dimension)) * spacing(dimension);
    return size - whole * (factor(dimension) - 1);
  }

  /** The same without the dimensions that a kernel lacks. */
  public Merge ofRank(int rank) {
    return new Merge(x, rank > 1 ? y : 1, rank > 2 ? z : 1, unroll, spacing);
  }

  public Merge unrolled(int turns) {
    return new Merge(x, y, z, turns, spacing);
  }

  @Override
  public String toString() {
    return x
        + (y * z > 1 ? "x" + y : "")
        + (z > 1 ? "x" + z : "")
        + (unroll > 1 ? "u" + unroll : "")
        + (spacing > 1 ? "s" + spacing : "");
  }
}
