package dev.kiln.runtime.launch;

import dev.kiln.Image2D;
import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.layout.Struct;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An input with its classes loaded, and a handle that reads it if it is no argument. */
final class LinkedInput {
  final Input spec;
  final Class<?> type;
  final ElementType elementType;

  /** Whether it lies in device memory, as an image does too. */
  final boolean isArray;

  final boolean isImage;
  final boolean writes;

  /** What errors call it, such as {@code Blas.saxpy: argument x}. */
  final String label;

  /** What a device gets in place of null: an empty array, or {@link Scalars#NULL}. */
  final Object absent;

  private final boolean optional;
  private final Class<?> owner;
  private final @Nullable MethodHandle getter;

  private final @Nullable Struct struct;

  LinkedInput(String kernel, Input spec, boolean optional, ClassNames classes) {
    this.optional = optional;
    this.spec = spec;
    type = classes.load(spec.type().javaName());
    isImage = type == Image2D.class;
    // Kernels see channels as floats, and objects only through other inputs.
    elementType = ElementType.of(isImage ? float.class : type == Object.class ? int.class : type);
    isArray = spec.use().isArray();
    // Launches take turns with the log, and a fault must not spoil it for the next.
    writes = spec.use().writes() && spec.source() != Input.Source.PRINTS;
    struct = type.isRecord() ? Struct.of(type) : null;

    label =
        kernel
            + ": "
            + switch (spec.source()) {
              case ARGUMENT -> "argument " + spec.name();
              case RECEIVER -> "this";
              case OBJECT -> Objects.requireNonNull(spec.route()).display();
              default -> "field " + spec.member();
            };
    owner = spec.owner().isEmpty() ? Object.class : classes.load(spec.owner());
    absent = type.isArray() ? Array.newInstance(type.getComponentType(), 0) : Scalars.NULL;
    getter = getter();
  }

  /** Whether it belongs to a class, and so is likely to be the same at the next launch. */
  boolean isTable() {
    return isArray
        && !isImage
        && (spec.source() == Input.Source.STATIC
            || spec.source() == Input.Source.CONSTANTS
            || spec.source() == Input.Source.TEXT);
  }

  /** Whether a value stands for null. */
  @SuppressWarnings("ReferenceEquality") // Any other empty array is the user's.
  boolean isAbsent(Object value) {
    return value == absent;
  }

  /** The present value of an input that is no argument. */
  @Nullable Object read(@Nullable Object receiver) {
    if (spec.source() != Input.Source.CONSTANTS) {
      return get(receiver);
    }
    // A field in the body of one constant belongs to a subclass of the enum.
    Object[] constants = (owner.isEnum() ? owner : owner.getSuperclass()).getEnumConstants();
    Object values = Array.newInstance(type.getComponentType(), constants.length);
    for (int i = 0; i < constants.length; i++) {
      if (owner.isInstance(constants[i])) {
        Array.set(values, i, get(constants[i]));
      }
    }
    return values;
  }

  /** The value as a device gets it. It throws if no work-item could use it. */
  Object checked(@Nullable Object value) {
    if (value == null && optional) {
      return absent;
    } else if (value == null) {
      throw new NullPointerException(label + " is null");
    }
    if (struct != null) {
      struct.refuseNullComponent(value, () -> label);
    }
    if (spec.use() == Input.Use.LOCAL && (Integer) value < 0) {
      throw new IllegalArgumentException(label + " gives local memory the length " + value);
    }
    return value;
  }

  private @Nullable Object get(@Nullable Object from) {
    try {
      return (Object) Objects.requireNonNull(getter).invokeExact(from);
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
  }

  private @Nullable MethodHandle getter() {
    String name = spec.member();
    MethodHandle handle =
        switch (spec.source()) {
          case RECEIVER -> MethodHandles.identity(type);
          case FIELD -> PrivateAccess.getter(owner, name, l -> l.findGetter(owner, name, type));
          case CONSTANTS ->
              PrivateAccess.find(
                  owner, name, l -> l.findGetter(owner, name, type.getComponentType()));
          case STATIC ->
              PrivateAccess.find(owner, name, l -> l.findStaticGetter(owner, name, type));
          case TEXT -> MethodHandles.constant(char[].class, name.toCharArray());
          case ASSERTIONS -> MethodHandles.constant(boolean.class, owner.desiredAssertionStatus());
          case ARGUMENT, OBJECT, SIZE, CAPACITY, PRINTS, PRESENT, COMPLETE, INITIALISED -> null;
        };
    if (handle != null && handle.type().parameterCount() == 0) {
      handle = MethodHandles.dropArguments(handle, 0, Object.class);
    }
    return handle == null ? null : handle.asType(MethodType.genericMethodType(1));
  }

  IllegalStateException changedWhileHeld() {
    return new IllegalStateException(
        label
            + " changed while its launch was held back or recorded. Leave it alone, or put it in a device array.");
  }
}
