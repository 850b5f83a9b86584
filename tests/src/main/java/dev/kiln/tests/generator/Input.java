package dev.kiln.tests.generator;

/** A parameter or field of a random kernel, and the values that keep it finite and race-free. */
public sealed interface Input {
  /** Its name in the source. */
  String name();

  /** Any value of a primitive type. It is never a loop's bound, nor part of a written index. */
  record Value(String name, Type type) implements Input {}

  /**
   * An int that is usually from {@code least} to {@code most}.
   *
   * @param follows the dimension whose end is added to that, or {@link #NONE}
   */
  record Scalar(String name, Freedom freedom, int follows, int least, int most) implements Input {
    /** The scalar does not depend on the range. */
    public static final int NONE = -1;
  }

  /**
   * An array of one or two dimensions.
   *
   * @param lane arrays of one type may be the same array if their lanes are equal and not {@link
   *     #ALONE}; in lane n above 0, item i touches only the n elements from n * i
   */
  record Array(String name, Type type, int dimensions, Content content, int lane) implements Input {
    /** The lane of arrays that are only read. */
    public static final int READ = 0;

    /** The lane of an array that must not be passed twice. */
    public static final int ALONE = -1;
  }

  /** How far a scalar may stray from its usual values. */
  enum Freedom {
    /** Any int. */
    ANY,
    /** A few dozen either way, since it bounds a loop. */
    NEAR,
    /** It keeps items apart, so it may only grow, or change in its top two bits. */
    PITCH,
    /** Positive, since a loop steps by it. */
    STEP,
    /** The length of local memory. */
    LOCAL
  }

  /** What an array holds. */
  enum Content {
    /** Edge values and random ones. */
    ANYTHING,
    /** Small indexes, of which any may be replaced by a wild one. */
    POSITIONS,
    /** Small numbers of either sign, of which any may be replaced by a wild one. */
    SIGNED,
    /** Ascending row starts, of which any may be replaced by a wild one. */
    STARTS,
    /** Small counts that bound loops. */
    COUNTS,
    /** Indexes that all differ. */
    DISTINCT
  }
}
