package dev.kiln;

import java.util.List;

/**
 * A kernel of a {@link Program}. A launch takes one argument for each parameter, and checks them
 * before anything runs:
 *
 * <ul>
 *   <li>for a {@code global} or {@code constant} pointer, a one-dimensional Java array or {@link
 *       DeviceArray} of the matching primitive, or of records with the layout of its struct or
 *       vector;
 *   <li>for a {@code local} pointer, the number of elements as an {@code int};
 *   <li>for a scalar, the primitive of the same size and kind;
 *   <li>for a vector, one of {@code dev.kiln.math} or an array of its lanes;
 *   <li>for a struct, a record with the same layout;
 *   <li>for {@code image2d_t} and {@code sampler_t}, an {@link Image2D} and a {@link Sampler}.
 * </ul>
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface ProgramKernel {
  /** Where the data of a parameter lies. */
  enum Space {
    /** Device memory, which holds arrays and images. */
    GLOBAL,
    /** Constant memory. */
    CONSTANT,
    /** Memory that a group shares. */
    LOCAL,
    /** The parameter is passed by value. */
    PRIVATE
  }

  /**
   * A parameter as the driver describes it. Two are equal if their descriptions are.
   *
   * <p>Only Kiln implements this interface, and later versions may add methods to it.
   */
  interface Parameter {
    /** Its name in the source. */
    String name();

    /** Its type without qualifiers, such as {@code float4*}. */
    String type();

    /** Where its data lies. */
    Space space();

    /** Whether the kernel may write the array or image that it is given. */
    boolean written();
  }

  /** Its name in the source. */
  String name();

  /** Its parameters, in order. */
  List<Parameter> parameters();

  /** The most work-items in one of its groups. */
  int maxGroupSize();

  /** The number that its group size should be a multiple of, for speed. */
  int preferredGroupMultiple();

  /** The three numbers of its {@code reqd_work_group_size}; empty if it has none. */
  List<Integer> requiredGroup();

  /** The bytes of local memory that a group needs, besides those of {@code local} parameters. */
  long localMemory();

  /** The bytes of private memory that a work-item needs at least. */
  long privateMemory();

  /** The same kernel on another queue of its device. */
  ProgramKernel on(CommandQueue queue);

  /**
   * Runs exactly the work-items of the range, and waits. Java arrays are copied in unless they are
   * kept, and back unless the parameter is {@code const} or {@code constant}.
   */
  void run(Range range, Object... arguments);

  /**
   * Starts the kernel on arrays that are on the device. {@link Event}s after the last argument are
   * work to wait for, besides what the arrays imply. A Java array that is not kept is copied during
   * the call, which waits for the kernel if that may write it.
   */
  Event runAsync(Range range, Object... arguments);
}
