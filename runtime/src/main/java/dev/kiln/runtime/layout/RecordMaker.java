package dev.kiln.runtime.layout;

import dev.kiln.KilnException;
import dev.kiln.compiler.type.RecordType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a record from components that its constructor has already worked on, on a device. */
public final class RecordMaker {
  private static final ClassValue<RecordMaker> MAKERS =
      new ClassValue<>() {
        @Override
        protected RecordMaker computeValue(Class<?> type) {
          return new RecordMaker(type);
        }
      };

  private final Class<?> type;
  private final MethodHandle constructor;
  private final MethodHandle[] getters;

  /**
   * Sets the field that the processor adds where the constructor does more than set the components.
   */
  private final @Nullable MethodHandle restoring;

  private RecordMaker(Class<?> type) {
    this.type = type;
    RecordComponent[] declared = type.getRecordComponents();
    List<Class<?>> types = Arrays.stream(declared).<Class<?>>map(RecordComponent::getType).toList();
    var signature = MethodType.methodType(void.class, types);
    constructor =
        PrivateAccess.find(type, "<init>", lookup -> lookup.findConstructor(type, signature))
            .asFixedArity()
            .asSpreader(Object[].class, declared.length)
            .asType(MethodType.methodType(Object.class, Object[].class));
    getters = Arrays.stream(declared).map(RecordMaker::getter).toArray(MethodHandle[]::new);
    restoring =
        Arrays.stream(type.getDeclaredFields())
                .anyMatch(field -> field.getName().equals(RecordType.RESTORING))
            ? PrivateAccess.find(
                type,
                RecordType.RESTORING,
                lookup -> lookup.findStaticSetter(type, RecordType.RESTORING, Thread.class))
            : null;
  }

  public static RecordMaker of(Class<?> type) {
    return MAKERS.get(type);
  }

  /** Reads a component's field, from an Object to an Object. */
  static MethodHandle getter(RecordComponent component) {
    Class<?> owner = component.getDeclaringRecord();
    String name = component.getName();
    return PrivateAccess.find(owner, name, l -> l.findGetter(owner, name, component.getType()))
        .asType(MethodType.methodType(Object.class, Object.class));
  }

  /** The constructor of a record that the processor has not seen runs again, and may change it. */
  public Object make(@Nullable Object[] values) {
    Object record;
    try {
      record = restore(values);
    } catch (RuntimeException e) {
      throw notRepeatable(values, "throws " + e, e);
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
    for (int i = 0; i < values.length; i++) {
      Object value = component(record, i);
      if (!isEqual(value, values[i])) {
        String name = type.getRecordComponents()[i].getName();
        throw notRepeatable(values, "changes " + name + " to " + value, null);
      }
    }
    return record;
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

  private @Nullable Object component(Object record, int position) {
    try {
      return (Object) getters[position].invokeExact(record);
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
  }

  /**
   * Compares the bits of numbers and the elements of arrays. It never calls a record's own equals.
   */
  @SuppressWarnings("ReferenceEquality") // Most constructors keep the very object.
  public static boolean isEqual(@Nullable Object a, @Nullable Object b) {
    if (a != b && a instanceof Object[] these && b instanceof Object[] those) {
      return Arrays.equals(these, those, (x, y) -> isEqual(x, y) ? 0 : 1);
    } else if (a == b || !(a instanceof Record) || b == null || a.getClass() != b.getClass()) {
      return hasSameBits(a, b);
    }
    RecordMaker maker = of(a.getClass());
    return IntStream.range(0, maker.getters.length)
        .allMatch(i -> isEqual(maker.component(a, i), maker.component(b, i)));
  }

  /** Arrays.equals takes all NaNs as equal, but a kernel can tell them apart. */
  private static boolean hasSameBits(@Nullable Object a, @Nullable Object b) {
    if (a instanceof float[] x && b instanceof float[] y && x.length == y.length) {
      int difference = 0;
      for (int i = 0; i < x.length; i++) {
        difference |= Float.floatToRawIntBits(x[i]) ^ Float.floatToRawIntBits(y[i]);
      }
      return difference == 0;
    }
    if (a instanceof double[] x && b instanceof double[] y && x.length == y.length) {
      long difference = 0;
      for (int i = 0; i < x.length; i++) {
        difference |= Double.doubleToRawLongBits(x[i]) ^ Double.doubleToRawLongBits(y[i]);
      }
      return difference == 0;
    }
    return Objects.deepEquals(a, b) && Scalars.bits(a) == Scalars.bits(b);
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
}
