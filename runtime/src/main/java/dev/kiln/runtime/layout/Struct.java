package dev.kiln.runtime.layout;

import dev.kiln.compiler.type.RecordType;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A record as a C struct. It reads fields, because accessors can be overridden. */
public final class Struct {
  private static final ClassValue<Struct> STRUCTS =
      new ClassValue<>() {
        @Override
        protected Struct computeValue(Class<?> type) {

          return new Struct(type);
        }
      };

  /** A primitive or an enum at any depth of a record, and the byte that it starts at. */
  public record Leaf(String name, Class<?> type, int offset) {}

  private final RecordMaker maker;
  private final Component[] components;
  private final int size;

  /** Where its components lie. */
  final RecordType layout;

  private Struct(Class<?> type) {
    maker = RecordMaker.of(type);
    RecordComponent[] declared = type.getRecordComponents();
    components = new Component[declared.length];
    layout = (RecordType) Types.of(type);
    for (int i = 0; i < declared.length; i++) {
      components[i] =
          new Component(declared[i], layout.offset(i), layout.components().get(i).type().bytes());
    }
    size = layout.bytes();
  }

  /** The layout of a record class. */
  public static Struct of(Class<?> type) {
    return STRUCTS.get(type);
  }

  /** The bytes of the bare record. */
  public int size() {
    return size;
  }

  /** A record that has no null component, as a kernel takes it by value. */
  public byte[] bytes(Object record) {
    ByteBuffer bytes = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    put(bytes, 0, record);
    return bytes.array();
  }

  public List<Leaf> leaves() {
    List<Leaf> leaves = new ArrayList<>();
    for (Component c : components) {
      for (Leaf leaf :
          c.nested == null ? List.of(new Leaf(c.name, c.type, 0)) : c.nested.leaves()) {
        leaves.add(new Leaf(leaf.name(), leaf.type(), c.offset + leaf.offset()));
      }
    }
    return leaves;
  }

  /** Refuses a record that a device cannot hold. It is no NullPointerException, since Java can. */
  public void refuseNullComponent(Object record, Supplier<String> name) {
    String missing = nullComponent(record);
    if (!missing.isEmpty()) {
      throw new IllegalArgumentException(
          name.get()
              + missing
              + " is null, and a device cannot hold a record of values with a null component. Give the component a value, or use a class in place of the record.");
    }
  }

  /** The path, such as {@code .at.x}, to a component that is null; empty if there is none. */
  private String nullComponent(Object record) {
    for (Component component : components) {
      if (!component.type.isPrimitive()) {
        Object value = component.of(record);
        Struct nested = component.nested;
        String below = value == null || nested == null ? "" : nested.nullComponent(value);
        if (value == null || !below.isEmpty()) {
          return "." + component.name + below;
        }
      }
    }
    return "";
  }

  @Nullable Object component(Object record, int position) {
    return components[position].of(record);
  }

  /** Stores a record that has no {@link #nullComponent}. */
  void put(ByteBuffer target, int at, Object record) {
    for (Component component : components) {
      Object value = component.of(record);
      if (component.nested != null) {
        component.nested.put(target, at + component.offset, Objects.requireNonNull(value));
      } else {
        Scalars.put(target, at + component.offset, component.size, Scalars.bits(value));
      }
    }
  }

  /** Loads a record. If the old one already has those bits, it is the result. */
  Object get(ByteBuffer source, int at, @Nullable Object old) {
    @Nullable Object[] values = new Object[components.length];
    boolean unchanged = old != null;
    for (int i = 0; i < components.length; i++) {
      Component component = components[i];
      Object before = old == null ? null : component.of(old);
      values[i] = component.get(source, at, before);
      unchanged &= component.isIdentical(before, values[i]);
    }
    return unchanged ? Objects.requireNonNull(old) : maker.make(values);
  }

  private static final class Component {
    final String name;
    final Class<?> type;
    final @Nullable Struct nested;
    final Object @Nullable [] constants;
    final MethodHandle getter;
    final int size;

    final int offset;

    Component(RecordComponent declared, int offset, int size) {
      this.offset = offset;
      this.size = size;
      name = declared.getName();
      type = declared.getType();

      nested = type.isRecord() ? Struct.of(type) : null;
      constants = type.getEnumConstants();
      getter = RecordMaker.getter(declared);
    }

    @Nullable Object of(Object record) {
      try {
        return (Object) getter.invokeExact(record);
      } catch (Throwable e) {
        throw PrivateAccess.rethrow(e);
      }
    }

    @Nullable Object get(ByteBuffer source, int struct, @Nullable Object old) {
      int at = struct + offset;
      if (nested != null) {
        return nested.get(source, at, old);
      }
      return constants == null
          ? Scalars.get(source, at, type)
          : Scalars.constant(constants, source.getInt(at));
    }

    @SuppressWarnings("ReferenceEquality") // An unchanged nested record is the old object.
    boolean isIdentical(@Nullable Object a, @Nullable Object b) {
      return nested == null ? Scalars.bits(a) == Scalars.bits(b) : a == b;
    }
  }
}
