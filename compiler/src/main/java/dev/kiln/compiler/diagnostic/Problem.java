package dev.kiln.compiler.diagnostic;

import java.util.List;
import java.util.Locale;

/** Every build error. A number never changes its meaning; {@code docs/errors.md} lists them. */
public enum Problem {
  DECLARATION(1, "A kernel cannot be %s, because its launcher must call it directly. %s"),
  INDEXES(2, "%s. Start the parameters with one to three @Index int, or take a WorkItem."),
  PARAMETER_TYPE(
      3,
      "A kernel cannot take %s. Give an array up to three dimensions, and each image or sampler its own parameter."),
  RESULT(
      4,
      "%s() returns a value that nothing would receive. Make it void and write to an array, or add @Reduce."),
  LAUNCH_NAME(5, "%s. Choose another name, for a kernel with @Kernel(name = ...)."),
  LOCAL_MEMORY(6, "This @Local parameter %s."),
  REDUCTION(7, "This reduction %s."),
  GROUP(8, "This group size %s."),
  MISPLACED(9, "%s applies only to %s. Remove it."),
  TYPE(10, "A device has no %s. Pass its data in arrays of up to three dimensions."),
  HEAP(
      11,
      "%s, which needs a heap, and a device has none. Keep the data in an array, with indexes for links."),
  RECURSION(12, "A recursive call of %s() cannot %s. %s."),
  NO_CODE(13, "%s has no device code: %s."),
  FIELD_WRITE(
      14,
      "Every work-item has its own copy of %s, so a write to it would be lost. Write to an element of an array, or use @Reduce."),
  NOT_A_BUFFER(15, "The array field %s is not on the device. Mark it @Buffer."),
  READ_ONLY(
      16,
      "%s is a constant buffer, which a kernel may only read. To write to it, make it a plain buffer."),
  ARRAY_SIZE(17, "%s, or pass the array as an argument."),

  ROW_WRITE(19, "A kernel cannot replace a row of an array. Copy its elements."),
  DIVERGENT_BARRIER(
      20,
      "Some work-items of a group may not reach this barrier, shuffle, vote, sum or scan, since that depends on a value that differs between them. The whole group must reach a call on its WorkItem, and all lanes one on their Subgroup. Move it out of the condition, and do not leave before it."),
  CONSTRUCT(21, "A kernel cannot use %s. %s"),
  HOST_VALUE(
      22,
      "Only the host makes this string or exception, and only if it is printed or thrown, so a kernel cannot look into it. Compute with the numbers that it is made from."),

  TOO_LARGE(24, "%s. Split the kernel, or move data to an array argument."),
  STORED_CODE(
      25, "The stored device code of %s cannot be read: %s. Rebuild it with this version of Kiln."),
  CRASH(
      26,
      "Kiln failed on this method, which is a fault in Kiln: %s. Please report it with the method's source."),
  LIBRARY_CALL(
      27,
      "%s has no device form. The libraries page of the manual lists the JDK's methods that do."),
  PRIVATE_ATOMIC(
      28, "No other work-item can see this array, so it has no atomics. Use plain assignment."),
  ENVIRONMENT(29, "%s."),
  SOURCE_FILE(30, "Kiln cannot find %s among the resources. %s."),
  SOURCE_KERNEL(31, "%s. %s."),
  SOURCE_SIGNATURE(
      32,
      "The kernel %s in %s does not fit this method: %s. Give both the same parameters in the same order; indexes, a WorkItem and @Specialize values are Java's alone."),
  SOURCE_FORM(33, "A kernel with hand-written OpenCL C cannot %s. %s."),
  IMAGE_ACCESS(
      34,
      "This kernel both reads and writes the image %s, which OpenCL 1.2 does not allow. Write to a second image."),
  IMAGE_VALUE(
      35,
      "The host binds images and samplers at launch, so a kernel cannot %s. Take each as a parameter or from a field."),
  SUBGROUP(
      40,
      "A subgroup cannot have %s lanes. Give a power of two up to 32 that divides the group size."),
  NO_GROUP(
      41,
      "Subgroups, shuffles, sums and scans need a fixed group size. Give one, as in @Kernel(group = 256)."),
  UNROLL(42, "@Unroll %s."),
  DEPENDENCE(
      43,
      "One work-item writes an element of %s at %s that another %s%s at %s, so the result would depend on their order. %s."),
  OUTSIDE_RUN(
      50,
      "%s exists only in the run() of an Aparapi class, and not through a stored reference to the kernel. Mark run() @Kernel and pass this to helpers, or take an @Index or a WorkItem and pass arrays as arguments."),
  APARAPI_FIELD(
      51,
      "The field %s has no device form. A local, private or atomic field must be an instance array of an Aparapi class: of primitives or, unless private, of AtomicInteger. Only a local one of primitives may have rows. A private one needs a positive length. A local or private one starts as zeros, so run() must write it; mark a table @Constant instead."),
  CHAIN(60, "Kiln cannot make a kernel for this call, because %s. %s."),
  UNKNOWN_CLASS(
      61,
      "A kernel cannot call %s on an object of the host's, since it knows no class that implements it. Declare the object with its own class, seal its type, or nest the class in the kernel's. A lambda must be written in the kernel, at its launch, in its chain, or right after the = of a static final field, not returned by a method or captured."),
  TILE_SIZE(70, "%s."),
  TILE_USE(71, "A tile belongs to a whole group of threads, so a kernel cannot %s. %s.");

  private final int number;
  private final String text;

  Problem(int number, String text) {
    this.number = number;
    this.text = text;
  }

  /** Such as {@code KILN012}. */
  public String code() {
    return String.format(Locale.ROOT, "KILN%03d", number);
  }

  public String message(List<String> details) {
    return "[" + code() + "] " + String.format(Locale.ROOT, text, details.toArray());
  }
}
