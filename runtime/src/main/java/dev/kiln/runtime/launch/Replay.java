package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.ir.Site;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.layout.RecordMaker;
import dev.kiln.runtime.objects.HostObjects;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.nio.BufferUnderflowException;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the values of sites from their recipes and the words that a device sent. */
final class Replay {
  /** Says that a value needs more words than the device could send. */
  static final class TooLong extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** The objects of one launch that a recipe can name, and the inputs if a device has copies. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Launched(
      @Nullable Object receiver,
      @Nullable HostObjects objects,
      @Nullable Snapshot snapshot,
      Object @Nullable [] values) {}

  /** A value whose words are read. Only those that Java would have made are then made. */
  private interface Pending {
    @Nullable Object make() throws Throwable;
  }

  final ShownObjects shown;

  private final List<Site> sites;
  private final ClassNames classes;
  private final Launched launched;
  private final Map<Recipe, MethodHandle> handles = new HashMap<>();

  /** By the position of each note's end. */
  private final Map<Integer, Pending> noted = new HashMap<>();

  Replay(List<Site> sites, ClassNames classes, ShownFields fields, Launched launched) {
    shown = new ShownObjects(fields, launched);
    this.sites = sites;
    this.classes = classes;
    this.launched = launched;
  }

  /** It throws whatever the user's code does on the way. */
  @Nullable Object make(int site, IntBuffer words) throws Throwable {
    noted.clear();
    shown.begin(Objects.requireNonNull(sites.get(site).recipe()).runsUsersCode());
    return read(site, words).make();
  }

  private Pending read(int site, IntBuffer words) {
    try {
      return read(Objects.requireNonNull(sites.get(site).recipe()), words);
    } catch (BufferUnderflowException e) {
      return Replay::tooLong;
    }
  }

  private Pending read(Recipe recipe, IntBuffer words) {
    return switch (recipe.kind()) {
      case WORDS -> {
        boolean wide = recipe.type().equals("long") || recipe.type().equals("double");
        long bits = wide ? (words.get() & 0xffffffffL) | (long) words.get() << 32 : words.get();
        yield () -> boxed(recipe.type(), bits);
      }
      case ELEMENTS -> {
        int length = words.get();
        List<Pending> sent = new ArrayList<>();
        for (int left = words.get(); left > 0; left--) {
          sent.add(read(recipe.operands().get(0), words));
        }
        yield length > sent.size()
            ? Replay::tooLong
            : () -> array(recipe, makeAll(sent.subList(0, length)));
      }
      case EITHER -> {
        int which = words.get();
        List<Pending> all = readOperands(recipe, words);
        yield () -> all.get(which).make();
      }
      case WITH_NOTES -> {
        int count = words.get();
        List<Pending> both = readOperands(recipe, words);
        yield () -> {
          replay((int[]) Objects.requireNonNull(both.get(0).make()), count);
          return both.get(1).make();
        };
      }
      case NOTED -> {
        int end = words.get();
        yield () -> noted.getOrDefault(end, Replay::tooLong).make();
      }
      case THROWN -> {
        Pending failing = read(recipe.operands().get(0), words);
        yield () -> thrownBy(failing);
      }
      case REQUIRED -> {
        Pending needed = read(recipe.operands().get(0), words);
        yield () -> required(needed);
      }
      default -> {
        List<Pending> operands = readOperands(recipe, words);
        yield () -> apply(recipe, makeAll(operands));
      }
    };
  }

  private List<Pending> readOperands(Recipe recipe, IntBuffer words) {
    return recipe.operands().stream().map(operand -> read(operand, words)).toList();
  }

  private static Throwable thrownBy(Pending failing) throws Throwable {
    try {
      failing.make();
    } catch (TooLong e) {
      throw e;
    } catch (RuntimeException e) {
      return e;
    }
    throw new IllegalStateException(
        "A call passed on the host that failed its check on the device");
  }

  private static @Nullable Object required(Pending needed) throws Throwable {
    try {
      return needed.make();
    } catch (TooLong e) {
      throw new KilnException(
          "The host must make a text to see whether that throws, and it has more values than a device sends. Make it shorter, or from fewer steps");
    }
  }

  private static @Nullable Object tooLong() {
    throw new TooLong();
  }

  private static List<@Nullable Object> makeAll(List<Pending> all) throws Throwable {
    List<@Nullable Object> values = new ArrayList<>();
    for (Pending one : all) {
      values.add(one.make());
    }
    return values;
  }

  /** Makes each whole note in turn. A call that fails has ended the work-item in Java. */
  private void replay(int[] latest, int count) throws Throwable {
    Deque<Integer> ends = new ArrayDeque<>();
    int from = latest.length;
    while (from > 0 && latest[from - 1] % Recipe.MOST_NOTED < from) {
      ends.push(from);
      from -= latest[from - 1] % Recipe.MOST_NOTED + 1;
    }
    for (int end : ends) {
      int position = count - latest.length + end;
      int site = latest[end - 1] / Recipe.MOST_NOTED;
      try {
        Object value = read(site, IntBuffer.wrap(latest, from, end - 1 - from)).make();
        noted.put(position, () -> value);
      } catch (Throwable thrown) {
        // The device may have run a constructor too, and caught what that threw.
        if (!(thrown instanceof TooLong)
            && Objects.requireNonNull(sites.get(site).recipe()).kind() == Recipe.Kind.CALL) {
          throw thrown;
        }
        noted.put(
            position,
            () -> {
              throw thrown;
            });
      }
      from = end;
    }
  }

  private @Nullable Object apply(Recipe recipe, List<@Nullable Object> operands) throws Throwable {
    return switch (recipe.kind()) {
      case NULL -> null;
      case TEXT -> recipe.name().intern();
      case CLASS -> classes.load(recipe.type());
      case CONSTANT -> boxed(recipe.type(), Long.parseLong(recipe.name()));
      case ENUM ->
          classes.load(recipe.type())
              .getEnumConstants()[(Integer) Objects.requireNonNull(operands.get(0))];
      case RECORD -> RecordMaker.of(classes.load(recipe.type())).make(operands.toArray());
      case OBJECT ->
          assigned(PrivateAccess.blank(classes.load(recipe.type())), recipe.parameters(), operands);
      case ARRAY -> array(recipe, operands);
      case RECEIVER -> shown.add(launched.receiver());
      case NUMBERED ->
          shown.add(
              Objects.requireNonNull(launched.objects())
                  .object((Integer) Objects.requireNonNull(operands.get(0))));
      case CHANGED -> shown.replaceLatest(changed(recipe, operands));
      case CONCAT -> {
        shown.check();
        yield String.join("", operands.stream().map(String::valueOf).toList());
      }
      case FIELD, NEW, STATIC_CALL, CALL -> {
        shown.check();
        yield handles.computeIfAbsent(recipe, this::find).invokeWithArguments(operands);
      }
      case WORDS, ELEMENTS, EITHER, WITH_NOTES, NOTED, THROWN, REQUIRED ->
          throw new IllegalArgumentException("It has words: " + recipe);
    };
  }

  private static Object boxed(String type, long bits) {
    return switch (type) {
      case "boolean" -> bits != 0;
      case "byte" -> (byte) bits;
      case "short" -> (short) bits;
      case "char" -> (char) bits;
      case "int" -> (int) bits;
      case "float" -> Float.intBitsToFloat((int) bits);
      case "double" -> Double.longBitsToDouble(bits);
      default -> bits;
    };
  }

  private Object array(Recipe recipe, List<@Nullable Object> elements) {
    Object array = Array.newInstance(classes.load(recipe.type()), elements.size());
    for (int i = 0; i < elements.size(); i++) {
      Array.set(array, i, elements.get(i));
    }
    return array;
  }

  private Object assigned(Object object, List<String> fields, List<@Nullable Object> values)
      throws ReflectiveOperationException {
    for (int i = 0; i < fields.size(); i += 2) {
      Class<?> owner = classes.load(fields.get(i));
      if (owner.isInstance(object)) {
        open(owner.getDeclaredField(fields.get(i + 1))).set(object, values.get(i / 2));
      }
    }
    return object;
  }

  private Object changed(Recipe recipe, List<@Nullable Object> operands) throws Throwable {
    Object original = Objects.requireNonNull(operands.get(operands.size() - 1));
    List<String> fields = recipe.parameters();
    if (IntStream.range(0, fields.size() / 2)
        .noneMatch(i -> classes.load(fields.get(2 * i)).isInstance(original))) {
      return original;
    }
    if (original instanceof Record) {
      return rebuilt(original, fields, operands);
    }
    Object copy = PrivateAccess.blank(original.getClass());
    for (Class<?> owner = original.getClass(); owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          open(field).set(copy, field.get(original));
        }
      }
    }
    return assigned(copy, fields, operands);
  }

  /** Reflection cannot set a record's fields. */
  private static Object rebuilt(Object original, List<String> fields, List<@Nullable Object> values)
      throws Throwable {
    Class<?> type = original.getClass();
    RecordComponent[] components = type.getRecordComponents();
    @Nullable Object[] arguments = new Object[components.length];
    for (int i = 0; i < arguments.length; i++) {
      String name = components[i].getName();
      int at = Collections.indexOfSubList(fields, List.of(type.getName(), name));
      arguments[i] = at < 0 ? open(type.getDeclaredField(name)).get(original) : values.get(at / 2);
    }
    return RecordMaker.of(type).make(arguments);
  }

  private static Field open(Field field) {
    if (!PrivateAccess.open(field)) {
      throw new KilnException(
          "Kiln cannot reach "
              + field
              + ". Add 'opens "
              + field.getDeclaringClass().getPackageName()
              + " to dev.kiln;' to its module.");
    }
    return field;
  }

  private MethodHandle find(Recipe recipe) {
    Class<?> type = classes.load(recipe.type());
    String name = recipe.name();
    Class<?>[] parameters =
        recipe.parameters().stream().map(classes::load).toArray(Class<?>[]::new);
    return PrivateAccess.find(
            type,
            name,
            lookup -> {
              if (recipe.kind() == Recipe.Kind.NEW) {
                return lookup.findConstructor(type, MethodType.methodType(void.class, parameters));
              } else if (recipe.kind() == Recipe.Kind.FIELD) {
                return lookup.unreflectGetter(type.getDeclaredField(name));
              }
              var signature =
                  MethodType.methodType(method(type, name, parameters).getReturnType(), parameters);
              return recipe.kind() == Recipe.Kind.CALL
                  ? lookup.findVirtual(type, name, signature)
                  : lookup.findStatic(type, name, signature);
            })
        .asFixedArity();
  }

  private static Method method(Class<?> type, String name, Class<?>[] parameters)
      throws NoSuchMethodException {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      try {
        return owner.getDeclaredMethod(name, parameters);
      } catch (NoSuchMethodException e) {
        // It may be inherited.
      }
    }
    return type.getMethod(name, parameters);
  }
}
