package dev.kiln.compiler.ir;

import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value that a kernel gets from the host. The arguments of its launch method come first, in
 * order.
 *
 * @param owner the class that the source names; empty for an argument or the receiver
 * @param member the field that the source names, or empty
 * @param route null unless the source is {@link Source#OBJECT}
 */
public record Input(
    int number,
    String name,
    Type type,
    Use use,
    Source source,
    String owner,
    String member,
    Buffer buffer,
    @Nullable Route route) {
  public Input(
      int number,
      String name,
      Type type,
      Use use,
      Source source,
      String owner,
      String member,
      Buffer buffer) {
    this(number, name, type, use, source, owner, member, buffer, null);
  }

  /** What the kernel does with it. */
  public enum Use {
    VALUE,
    /** A constant on the device, with one build for each value. */
    SPECIAL,
    /** Local memory, whose length the host gives. */
    LOCAL,
    /** An array or an image whose elements it leaves alone. */
    NONE,
    READ,
    /** It may leave some elements unwritten. */
    WRITE,
    READWRITE;

    /** That of an input which is neither specialised nor local, until its accesses are known. */
    public static Use ordinary(Type type) {
      return type instanceof ArrayType || type == Marker.IMAGE ? NONE : VALUE;
    }

    static Use of(boolean reads, boolean writes) {
      return writes ? (reads ? READWRITE : WRITE) : reads ? READ : NONE;
    }

    /** Whether it is an image, or an array in global or constant memory. */
    public boolean isArray() {
      return this == NONE || this == READ || writes();
    }

    public boolean writes() {
      return this == WRITE || this == READWRITE;
    }
  }

  /** Where the host finds it. */
  public enum Source {
    ARGUMENT,
    /** The receiver, which is a record or an enum. */
    RECEIVER,
    FIELD,
    STATIC,
    /** It is worked out from the host's objects. */
    OBJECT,
    /** An array of that field of each constant of an enum. The owner may be one constant's body. */
    CONSTANTS,
    /** The {@link PrintLog} of the device. */
    PRINTS,
    /**
     * An int of another input, which sizes a private array. The member lists that input's number,
     * and then the path to a record's component or the depth of the rows whose greatest length it
     * is.
     */
    SIZE,
    /** The same, but rounded up so that few builds are needed. */
    CAPACITY,
    /** The characters of the member. */
    TEXT,
    /** The owner's {@code desiredAssertionStatus()}. */
    ASSERTIONS,
    /** Whether the input whose number is the member is not null. */
    PRESENT,
    /** Whether no input is null, and no row of one. */
    COMPLETE,
    /** Whether the owner is initialised. */
    INITIALISED
  }

  /** Where an array's elements are, named as in the annotation. */
  public enum Buffer {
    COPIED,
    CONSTANT,
    DEVICE_ONLY
  }

  public static Input argument(int number, String name, Type type, Use use, boolean constant) {
    return new Input(
        number,
        name,
        type,
        use,
        Source.ARGUMENT,
        "",
        "",
        constant ? Buffer.CONSTANT : Buffer.COPIED);
  }

  /** Whether it has an element or a row for each numbered object. */
  public boolean isColumn() {
    return route != null && route.isColumn();
  }

  public boolean isCache() {
    return route != null && route.isCache();
  }

  /** What errors call it, such as {@code argument x}. */
  public String display() {
    return route != null
        ? route.display()
        : (source == Source.ARGUMENT ? "argument " : "field ") + name;
  }

  /** Whether it holds the numbers of the objects in one array or collection. */
  public boolean isListOfObjects() {
    return route != null && !route.isColumn() && route.step() == Route.Step.NUMBERS;
  }

  /** Whether it is the number of one object. */
  public boolean isNumberOfObject() {
    return route != null && !route.isColumn() && route.step() == Route.Step.NUMBER;
  }

  public boolean constant() {
    return buffer == Buffer.CONSTANT;
  }

  public boolean deviceOnly() {
    return buffer == Buffer.DEVICE_ONLY;
  }

  /** The inputs, with each array's use as it is in a body. */
  public static List<Input> usedBy(List<Stmt> body, List<Input> inputs) {
    Set<Integer> read = new HashSet<>();
    Set<Integer> written = new HashSet<>();
    Walk.read(body).forEach(memory -> read.add(memory.input()));
    Walk.written(body).forEach(memory -> written.add(memory.input()));
    for (Expr.Host host : Walk.expressions(body, Expr.Host.class)) {
      if (host.type().isHandle()) {
        (host.type() == Marker.WRITTEN_IMAGE ? written : read).add(host.number());
      }
    }
    return inputs.stream()
        .map(
            in ->
                in.use.isArray()
                    ? in.with(Use.of(read.contains(in.number), written.contains(in.number)))
                    : in)
        .toList();
  }

  private Input with(Use other) {
    return new Input(number, name, type, other, source, owner, member, buffer, route);
  }
}
