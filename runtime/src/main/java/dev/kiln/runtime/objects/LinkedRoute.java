package dev.kiln.runtime.objects;

import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Route;
import dev.kiln.runtime.layout.PrivateAccess;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A route with the handles that its step needs. */
final class LinkedRoute {
  final Route route;

  /** The class of its result; for a column, of one object's. */
  final Class<?> type;

  private final LinkedRoutes all;
  private final @Nullable LinkedRoute from;
  private final @Nullable LinkedRoute layout;
  private final Class<?> owner;
  private final String name;

  /** What stands for no result. */
  private final @Nullable Object zero;

  /** Null unless the step reads a field or calls a method. */
  private final @Nullable MethodHandle getter;

  /** Copy a field to and from an element of a column, without boxing it. */
  private @Nullable MethodHandle load;

  private @Nullable MethodHandle store;

  /** The code that a class runs for the step; -1 if there is none that the kernel can use. */
  private final ClassValue<Integer> chosen =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> actual) {
          if (route.step() == Route.Step.CHOICE) {
            return choose(actual);
          }
          return refers(actual) || all.readsStatics.test(actual, route.member()) ? -1 : 0;
        }
      };

  LinkedRoute(LinkedRoutes all, Route route, Class<?> type) {
    this.all = all;
    this.route = route;
    this.type = type;
    name = route.display();
    from = route.from() == null ? null : new LinkedRoute(all, route.from(), Object.class);
    layout = route.layout() == null ? null : new LinkedRoute(all, route.layout(), Object.class);
    boolean named = !route.owner().isEmpty() && route.step() != Route.Step.ARGUMENT;
    owner = named ? all.classes.apply(route.owner()) : Object.class;
    zero = Array.get(Array.newInstance(type, 1), 0);
    MethodHandle found = find();
    getter = found == null ? null : found.asType(MethodType.genericMethodType(1));
    if (found != null && route.isColumn() && found.type().returnType().isPrimitive()) {
      load =
          MethodHandles.filterArguments(
                  MethodHandles.arrayElementSetter(type.arrayType()), 2, found)
              .asType(MethodType.methodType(void.class, Object.class, int.class, Object.class));
    }
  }

  private @Nullable MethodHandle find() {
    String member = route.member();
    return switch (route.step()) {
      case STATIC ->
          MethodHandles.dropArguments(
              PrivateAccess.find(owner, member, l -> l.unreflectGetter(field())), 0, Object.class);
      case FIELD, CACHE -> PrivateAccess.getter(owner, member, l -> l.unreflectGetter(field()));
      case CALL -> PrivateAccess.find(owner, member, l -> withZeros(l.unreflect(method())));
      default -> null;
    };
  }

  private Method method() throws NoSuchMethodException {
    try {
      return owner.getMethod(route.member());
    } catch (NoSuchMethodException e) {
      return owner.getMethod(route.member(), type);
    }
  }

  private static MethodHandle withZeros(MethodHandle method) {
    return method.type().parameterCount() == 1
        ? method
        : MethodHandles.collectArguments(
            method, 1, MethodHandles.zero(method.type().parameterType(1)));
  }

  private Field field() throws NoSuchFieldException {
    Field field = owner.getDeclaredField(route.member());
    if (field.getType() != type && (field.getType().isPrimitive() || type != Object.class)) {
      throw new NoSuchFieldException("It is a " + field.getType().getTypeName());
    }
    return field;
  }

  /** Whether its results are the numbers of objects, each of which adds to the pool. */
  boolean isNumbered() {
    return route.step() == Route.Step.NUMBERS || route.step() == Route.Step.NUMBER;
  }

  /** The result of a route that is no column. */
  @Nullable Object read(HostObjects objects) {
    return switch (route.step()) {
      case ARGUMENT -> objects.arguments[Integer.parseInt(route.member())];
      case RECEIVER -> objects.receiver;
      case STATIC -> all.ready.test(route.owner()) ? get(null) : zero;
      case CONSTANTS -> all.ready.test(route.owner()) ? owner.getEnumConstants() : null;
      case TEXT -> route.member().intern();
      case CLASS -> owner;
      case POOL -> objects;
      default -> step(Objects.requireNonNull(from).read(objects), objects);
    };
  }

  /** The result for an object of the pool, of a column that may be a field and then its number. */
  @Nullable Object of(@Nullable Object object, HostObjects objects) {
    return step(
        route.step() == Route.Step.NUMBER
            ? Objects.requireNonNull(from).step(object, objects)
            : object,
        objects);
  }

  private @Nullable Object step(@Nullable Object object, HostObjects objects) {
    if (object == null || !owner.isInstance(object)) {
      return zero;
    }
    return switch (route.step()) {
      case FIELD, CACHE -> get(object);
      case CALL -> isUsersNumber(object) ? ask(object) : get(object);
      case VALUE -> object;
      case INSTANCE -> true;

      case CHOICE -> chosen.get(object.getClass());
      case NUMBER -> objects.pool.number(object);
      case NUMBERS -> objects.copies.numbers(object, objects.pool, name);
      case ELEMENTS ->
          objects.copies.elements(
              object, type.componentType(), layout == null ? null : layout.read(objects), name);
      case OFFSET ->
          object instanceof Buffer buffer && buffer.hasArray() ? buffer.arrayOffset() : 0;
      case ALIGNMENT -> Segments.alignment(object);
      case COMPONENT -> objects.copies.components.bit(object.getClass().componentType());
      case FITS -> objects.copies.components.fitting(object.getClass());
      case INDEXES_ARRAY -> Listing.indexesArray((List<?>) object);
      case REJECTS_NULL -> Listing.rejectsNull((List<?>) object);
      case OWN_RULES -> Listing.hasOwnRules(object);
      case BOXED, FILLED -> zero;
      case ARGUMENT, RECEIVER, STATIC, CONSTANTS, TEXT, CLASS, POOL ->
          throw new AssertionError("A root");
    };
  }

  private boolean isUsersNumber(Object object) {
    return owner == Number.class && object.getClass().getClassLoader() != null;
  }

  /** Whether the instances of a user's class have fields other than numbers and strings. */
  private static boolean refers(Class<?> type) {
    if (type.getName().startsWith("java.")) {
      return false;
    }
    for (Field field : type.getDeclaredFields()) {
      Class<?> held = field.getType();
      if (!Modifier.isStatic(field.getModifiers())
          && !held.isPrimitive()
          && held != String.class
          && !(held.getName().startsWith("java.") && held.getSuperclass() == Number.class)) {
        return true;
      }
    }
    return refers(type.getSuperclass());
  }

  /** The host asks a number before the launch, so its answer must not depend on the kernel. */
  private @Nullable Object ask(Object number) {
    if (chosen.get(number.getClass()) < 0) {
      throw new IllegalArgumentException(
          "%s cannot use an instance of %s as a Number, because it refers to what a kernel could change. Pass it as its own class."
              .formatted(all.kernel, number.getClass().getName()));
    }
    try {
      return get(number);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "%s cannot use an instance of %s as a Number, because the host calls %s() before the launch, and that threw. Pass it as its own class."
              .formatted(all.kernel, number.getClass().getName(), route.member()),
          e);
    }
  }

  /** Sets an element of a column from its object. */
  void load(Object column, int number, Object object, HostObjects objects) {
    MethodHandle direct = load;
    if (direct != null && !isUsersNumber(object)) {
      try {
        if (owner.isInstance(object)) {
          direct.invokeExact(column, number, object);
        }
      } catch (Throwable e) {
        throw PrivateAccess.rethrow(e);
      }
    } else if (column instanceof Object[] references) {
      references[number] = of(object, objects);
    } else if (column instanceof int[] ints) {
      ints[number] = (Integer) Objects.requireNonNull(of(object, objects));
    } else if (column instanceof boolean[] flags) {
      flags[number] = (Boolean) Objects.requireNonNull(of(object, objects));
    } else {
      Array.set(column, number, of(object, objects));
    }
  }

  /** Sets an object's field from its element of a column. */
  void store(Object column, int number, HostObjects objects) {
    Object object = objects.object(number);
    switch (route.step()) {
      case NUMBER -> setReference(object, objects.object(((int[]) column)[number]));
      case FILLED -> {
        Route boxed = Objects.requireNonNull(route.from()).then(Route.Step.BOXED, "", "");
        boolean isNull = ((byte[]) column)[number] < 0;
        setReference(object, isNull ? null : Array.get(objects.column(boxed), number));
      }
      case BOXED -> {} // A zero would not show as a change.
      default -> set(object, column, number);
    }
  }

  private void setReference(@Nullable Object object, @Nullable Object value) {
    Objects.requireNonNull(from).set(object, new Object[] {value}, 0);
  }

  private void set(@Nullable Object object, Object array, int index) {
    MethodHandle direct = store;
    if (direct == null) {
      MethodHandle setter =
          PrivateAccess.find(owner, route.member(), l -> l.unreflectSetter(field()));
      direct =
          MethodHandles.collectArguments(
                  setter.asType(MethodType.methodType(void.class, owner, type)),
                  1,
                  MethodHandles.arrayElementGetter(type.arrayType()))
              .asType(MethodType.methodType(void.class, Object.class, Object.class, int.class));
      store = direct;
    }
    try {
      direct.invokeExact(object, array, index);
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
  }

  private @Nullable Object get(@Nullable Object object) {
    try {
      return (Object) Objects.requireNonNull(getter).invokeExact(object);
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
  }

  private int choose(Class<?> actual) {
    List<Links.Member> choices = route.choices();
    for (int i = 0; i < choices.size(); i++) {
      Links.Member choice = choices.get(i);
      if (all.classes.apply(choice.via()).isAssignableFrom(actual)
          && (choice.owner().isEmpty() || all.runs.test(actual, choice))) {
        return i;
      }
    }
    if (route.isOpenChoice()) {
      return -1;
    }
    throw new IllegalArgumentException(
        ("%s cannot run with an instance of %s in %s, because it calls %s(), which that class overrides, and was compiled only with that of %s."
                + (actual.isHidden()
                    ? " Write a class in place of the lambda, and nest it in the kernel's own top-level class."
                    : " Cast it to that class for the call, or let the build see the class: nest it in the kernel's own top-level class, or permit it in a sealed type."))
            .formatted(
                all.kernel,
                actual.getName(),
                route.isColumn() ? "place of a " + route.display() : route.display(),
                route.member(),
                choices.stream()
                    .map(Links.Member::via)
                    .distinct()
                    .collect(Collectors.joining(", "))));
  }
}
