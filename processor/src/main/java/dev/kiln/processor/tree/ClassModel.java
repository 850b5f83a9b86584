package dev.kiln.processor.tree;

import dev.kiln.compiler.type.Type;
import java.util.List;
import java.util.Map;

/**
 * A class or an interface, as the JVM sees it when it looks for a method.
 *
 * @param type a {@code RecordType} or an {@code EnumType} if a device has its values, and otherwise
 *     a {@code ClassType}
 * @param parent its superclass; empty for {@code Object}
 * @param permitted its subclasses if it is sealed
 * @param fields the instance fields that it declares; for a record, in the order of its components
 * @param methods the instance methods with a body that it declares, bridges too, but not the
 *     implicit {@code equals}, {@code hashCode} and {@code toString} of a record
 * @param bodies the classes of an enum's constants that have a body, by ordinal
 */
public record ClassModel(
    Type type,
    Kind kind,
    String parent,
    List<String> interfaces,
    List<String> permitted,
    List<FieldRef> fields,
    List<MethodRef> methods,
    Map<Integer, String> bodies) {
  /** What its modifiers say of its instances. */
  public enum Kind {
    INTERFACE,
    ABSTRACT,
    OPEN,
    FINAL
  }

  /** The binary name. */
  public String name() {
    return type.javaName();
  }
}
