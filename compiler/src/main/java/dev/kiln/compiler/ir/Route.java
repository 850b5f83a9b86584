package dev.kiln.compiler.ir;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How the host works out an input from its objects: a root, or a step from another route.
 *
 * <p>A route from {@link #POOL} gives a column, which has the step's result for each object that a
 * kernel knows by number. Number 0 is null. A step gives zero, false or null for what is no
 * instance of its owner.
 *
 * @param from null for a root
 * @param choices those of a {@link Step#CHOICE}: a class, and the method that its subclasses must
 *     not override, whose owner is empty if none can
 * @param layout the {@code ValueLayout} through which a {@code MemorySegment} is seen
 */
public record Route(
    Step step,
    @Nullable Route from,
    String owner,
    String member,
    List<Links.Member> choices,
    @Nullable Route layout) {
  /** The numbered objects. As an input, it stands for all that a launch has gathered. */
  public static final Route POOL = root(Step.POOL, "", "");

  /** What a route ends with. */
  public enum Step {
    /** The argument whose number is the member. The owner is its name. */
    ARGUMENT,
    RECEIVER,
    STATIC,
    /** An enum's {@code values()}. */
    CONSTANTS,
    /** The constant string that is the member. */
    TEXT,
    /** The owner itself. */
    CLASS,
    POOL,
    FIELD,
    /** A field that a kernel fills as a cache: a second column, which it only writes. */
    CACHE,
    /**
     * The result of a method that takes nothing, or else a zero or null, as {@code orElse} does.
     */
    CALL,
    /** The object itself, which is a box, a record, an enum or an array. */
    VALUE,
    /** True. */
    INSTANCE,

    /** The position of the first choice that fits the object's class. */
    CHOICE,
    /** The object's number in the pool. */
    NUMBER,
    /** The numbers of the objects in an array or a collection. */
    NUMBERS,
    /** An array of the primitives, named by the member, in a string, a buffer or a segment. */
    ELEMENTS,
    /** Where a buffer starts in its {@link #ELEMENTS}. */
    OFFSET,
    /** The size of the elements of the array in which a segment lies; 0 for a native one. */
    ALIGNMENT,
    /** A long with one bit, which stands for the class of an array's elements. */
    COMPONENT,
    /** A long with the bits of those {@link #COMPONENT}s that the object is an instance of. */
    FITS,
    /** Whether a list throws {@code ArrayIndexOutOfBoundsException} for a bad index. */
    INDEXES_ARRAY,
    /** Whether a list throws if it is searched for null. */
    REJECTS_NULL,
    /** Whether a list has code that is not the JDK's, and so may have rules of its own. */
    OWN_RULES,
    /** The primitive that a kernel has put in a {@link #CACHE} that holds a box. */
    BOXED,
    /** A byte for such a cache: 1 once it is to hold its {@link #BOXED}, and -1 for null. */
    FILLED
  }

  public static Route root(Step step, String owner, String member) {
    return new Route(step, null, owner, member, List.of(), null);
  }

  public Route then(Step next, String nextOwner, String nextMember) {
    return new Route(next, this, nextOwner, nextMember, List.of(), null);
  }

  public boolean isColumn() {
    return from != null && (from.step == Step.POOL || from.isColumn());
  }

  /**
   * Whether it is a choice that every object of the pool has, though few can get to the call. One
   * without code has -1, and only the call refuses it.
   */
  public boolean isOpenChoice() {
    return step == Step.CHOICE && isColumn() && owner.equals(Object.class.getName());
  }

  /** Whether it takes a cache to the host. Items that fill one all store the same. */
  public boolean isCache() {
    return step == Step.CACHE || (from != null && from.isCache());
  }

  /** As Java would write it, such as {@code params.curve.rates}, or {@code Particle.x}. */
  public String display() {
    String start = from == null || from.step == Step.POOL ? simpleOwner() : from.display();
    return switch (step) {
      case ARGUMENT -> owner;
      case RECEIVER -> "this";
      case TEXT -> "text";
      case POOL -> "objects";
      case STATIC -> member;
      case FIELD, CACHE -> start + "." + member;
      case CALL -> start + "." + member + "()";
      default -> start;
    };
  }

  /** What generated code calls it, such as {@code params_curve_rates}. */
  public String identifier() {
    String suffix =
        switch (step) {
          case INSTANCE -> isColumn() ? "_test" : "_is_" + simpleOwner();
          case VALUE -> isColumn() ? "_values" : "";
          case CHOICE -> "_" + member + "_kind";
          case NUMBER,
              NUMBERS,
              OFFSET,
              ALIGNMENT,
              CACHE,
              COMPONENT,
              FITS,
              INDEXES_ARRAY,
              REJECTS_NULL,
              OWN_RULES,
              BOXED,
              FILLED ->
              "_" + step.name().toLowerCase(Locale.ROOT);
          default -> "";
        };
    String name =
        (display() + suffix).replace("()", "").replaceAll("[^\\p{javaJavaIdentifierPart}]+", "_");
    return isColumn() && !name.isEmpty()
        ? Character.toLowerCase(name.charAt(0)) + name.substring(1)
        : name;
  }

  private String simpleOwner() {
    return owner.substring(Math.max(owner.lastIndexOf('.'), owner.lastIndexOf('$')) + 1);
  }
}
