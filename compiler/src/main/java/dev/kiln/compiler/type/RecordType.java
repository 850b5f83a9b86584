package dev.kiln.compiler.type;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A record, or one of the vector records of {@code dev.kiln.math}. */
public record RecordType(String javaName, List<Component> components) implements Type {
  /** The hidden field with the thread for which a record's constructor only sets its components. */
  public static final String RESTORING = "kiln$restoring";

  /** A record lives in private memory, and records of records can double at each level. */
  private static final int MOST_BYTES = 16 * 1024;

  private static final String VECTORS = KILN + "math.";
  private static final Pattern VECTOR =
      Pattern.compile("(Boolean|Byte|Short|Char|Int|Long|Float|Double)(2|4|8|16)");
  private static final String NULLABLE = " element";

  /** A component of a record. */
  public record Component(String name, Type type) {}

  /** The type of a record, if a device has its values. */
  public static Optional<Type> of(String javaName, List<Component> components) {
    var type = new RecordType(javaName, components);
    return components.isEmpty()
            || !components.stream().allMatch(c -> c.type().isValue())
            || type.bytes() > MOST_BYTES
        ? Optional.empty()
        : Optional.of(type);
  }

  /** By the name alone, since the components of components can be thousands. */
  @Override
  public int hashCode() {
    return javaName.hashCode();
  }

  /** A vector type, which need not exist in Java. */
  public static RecordType vector(Primitive lane, int lanes) {
    String name = lane.name().charAt(0) + lane.javaName().substring(1) + lanes;
    return new RecordType(VECTORS + name, Collections.nCopies(lanes, new Component("lane", lane)));
  }

  /** How an array holds this record: the record, and whether it is there or null. */
  public RecordType nullable() {
    return new RecordType(
        javaName + NULLABLE,
        List.of(new Component("value", this), new Component("present", Primitive.BOOLEAN)));
  }

  public boolean isNullable() {
    return javaName.endsWith(NULLABLE);
  }

  public boolean isVector() {
    return javaName.startsWith(VECTORS)
        && VECTOR.matcher(javaName.substring(VECTORS.length())).matches();
  }

  /** The lane type of a vector. */
  public Primitive lane() {
    return (Primitive) components.get(0).type();
  }

  public int indexOf(String component) {
    return components.stream().map(Component::name).toList().indexOf(component);
  }

  /**
   * Where a component starts, as in a C struct; for the number of components, where the last one
   * ends.
   */
  public int offset(int position) {
    int end = 0;
    for (Component component : components.subList(0, position)) {
      end = roundUp(end, component.type().alignment()) + component.type().bytes();
    }
    return position == components.size()
        ? end
        : roundUp(end, components.get(position).type().alignment());
  }

  @Override
  public int bytes() {
    int end = offset(components.size());
    return isVector() ? end : roundUp(Math.max(end, 1), alignment());
  }

  @Override
  public int alignment() {
    return isVector()
        ? bytes()
        : components.stream().mapToInt(c -> c.type().alignment()).max().orElse(1);
  }

  @Override
  public boolean contains(Primitive primitive) {
    return components.stream().anyMatch(c -> c.type().contains(primitive));
  }

  private static int roundUp(int size, int alignment) {
    return (size + alignment - 1) / alignment * alignment;
  }
}
