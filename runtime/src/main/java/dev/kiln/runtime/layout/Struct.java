package dev.kiln.runtime.layout;

import dev.kiln.KilnException;
import dev.kiln.compiler.type.RecordType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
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

  private final Class<?> type;
  private final Component[] components;
  private final MethodHandle constructor;

  /**
   * Sets the field that the processor adds where the constructor does more than set the components.
   */
  private final @Nullable MethodHandle restoring;

  private final int size;

  /** Where its components lie. */
  final RecordType layout;

  private Struct(Class<?> type) {
    this.type = type;
    RecordComponent[] declared = type.getRecordComponents();
    components = new Component[declared.length];
    layout = (RecordType) Types.of(type);
    for (int i = 0; i < declared.length; i++) {
      components[i] =
          new Component(declared[i], layout.offset(i), layout.components().get(i).type().bytes());
    }
    size = layout.bytes();
    var types = Arrays.stream(declared).<Class<?>>map(RecordComponent::getType).toList();
    var signature = MethodType.methodType(void.class, types);
    constructor =
        PrivateAccess.find(type, "<init>", lookup -> lookup.findConstructor(type, signature))
            .asFixedArity()
            .asSpreader(Object[].class, declared.length)
            .asType(MethodType.methodType(Object.class, Object[].class));
    restoring =
        Arrays.stream(type.getDeclaredFields())
                .anyMatch(field -> field.getName().equals(RecordType.RESTORING))
            ? PrivateAccess.find(
                type,
                RecordType.RESTORING,
                lookup -> lookup.findStaticSetter(type, RecordType.RESTORING, Thread.class))
            : null;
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
    return unchanged ? Objects.requireNonNull(old) : construct(values);
  }

  private Object restore(@Nullable Object[] values) throws Throwable {
    if (restoring == null) {
      return (Object) constructor.invokeExact(values);
    }
    synchronized (this) {
      restoring.invokeExact(Thread.currentThread());
      try {
        return (Object) constructor.invokeExact(values);
      } finally {
        restoring.invokeExact((Thread) null);
      }
    }
  }

  /** The constructor of a record that the processor has not seen runs again, and may change it. */
  public Object construct(@Nullable Object[] values) {
    Object record;
    try {
      record = restore(values);
    } catch (RuntimeException e) {
      throw notRepeatable(values, "throws " + e, e);
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
    for (int i = 0; i < components.length; i++) {
      Object value = components[i].of(record);
      if (!components[i].isEqual(value, values[i])) {
        throw notRepeatable(values, "changes " + components[i].name + " to " + value, null);
      }
    }
    return record;
  }

  private boolean isEqual(Object a, Object b) {
    return Arrays.stream(components).allMatch(c -> c.isEqual(c.of(a), c.of(b)));
  }

  private KilnException notRepeatable(
      @Nullable Object[] values, String outcome, @Nullable Throwable cause) {
    return new KilnException(
        "The device holds an instance of "
            + type.getName()
            + " with the components "
            + Arrays.toString(values)
            + ", but given those its canonical constructor "
            + outcome
            + ". Mark the record @KernelCode and build it with Maven or Gradle, so that Kiln can bring it back without that constructor.",
        cause);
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
      Class<?> owner = declared.getDeclaringRecord();
      name = declared.getName();
      type = declared.getType();

      nested = type.isRecord() ? Struct.of(type) : null;
      constants = type.getEnumConstants();
      getter =
          PrivateAccess.find(
                  owner, name, l -> l.findGetter(owner, declared.getName(), declared.getType()))
              .asType(MethodType.methodType(Object.class, Object.class));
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

    /** Takes all NaNs as equal, and never calls a record's own equals. */
    boolean isEqual(@Nullable Object a, @Nullable Object b) {
      return nested == null
          ? Objects.equals(a, b)
          : a != null && b != null && (isIdentical(a, b) || nested.isEqual(a, b));
    }
  }
}
