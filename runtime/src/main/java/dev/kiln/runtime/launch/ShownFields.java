package dev.kiln.runtime.launch;

import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.objects.HostObjects;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the code of one kernel's messages and prints can see of the host's objects. */
final class ShownFields {
  private static final Pattern CONSTANT =
      Pattern.compile(
          "java\\.(lang\\.(String|Class|Boolean|Character|Byte|Short|Integer|Long|Float|Double)|time\\..*|math\\..*)");

  private static final ClassValue<Boolean> IS_CONSTANT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return CONSTANT.matcher(type.getName()).matches();
        }
      };

  private static final Object[] NONE = {};

  private final List<Links.Member> read;
  private final List<Input> inputs;
  private final ClassNames classes;
  private final ClassValue<Layout> layouts =
      new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          return measure(type);
        }
      };

  /** The classes as which recipes take objects by number. */
  private final Set<String> numbered = new HashSet<>();

  private boolean showsReceiver;

  /**
   * The instance fields of a class.
   *
   * @param isOpen whether those are all that it has
   */
  private record Layout(List<Field> fields, List<Field> followed, boolean isOpen) {}

  ShownFields(KernelSpec spec, ClassNames classes) {
    this.classes = classes;
    inputs = spec.inputs();
    read = spec.links().shown();
    spec.sites().forEach(site -> note(site.recipe()));
  }

  private void note(@Nullable Recipe recipe) {
    if (recipe != null) {
      showsReceiver |= recipe.kind() == Recipe.Kind.RECEIVER;
      if (recipe.kind() == Recipe.Kind.NUMBERED) {
        numbered.add(recipe.type());
      }
      recipe.operands().forEach(this::note);
    }
  }

  /** Null if the kernel shows none of the host's objects. */
  @Nullable Snapshot snapshot(@Nullable Object receiver, @Nullable HostObjects objects) {
    if (numbered.isEmpty() && !showsReceiver) {
      return null;
    }
    List<Object> roots = new ArrayList<>();
    if (showsReceiver && receiver != null) {
      roots.add(receiver);
    }
    if (objects != null) {
      numbered.forEach(
          name -> objects.all().filter(classes.load(name)::isInstance).forEach(roots::add));
    }
    return new Snapshot(this, roots);
  }

  /** What the static fields hold that messages read. It initialises their classes. */
  List<Object> statics() {
    List<Object> values = new ArrayList<>();
    for (Links.Member member : read) {
      Class<?> owner = member.via().isEmpty() ? null : classes.find(member.owner());
      for (Field field : owner == null ? new Field[0] : owner.getDeclaredFields()) {
        if (field.getName().equals(member.name()) && PrivateAccess.open(field)) {
          // The field is static, or one of an enum's constants.
          for (Object holder :
              Modifier.isStatic(field.getModifiers()) ? new Object[1] : constants(field)) {
            Optional.ofNullable(get(field, holder)).ifPresent(values::add);
          }
        }
      }
    }
    return values;
  }

  private static Object[] constants(Field field) {
    Class<?> owner = field.getDeclaringClass();
    return Arrays.stream((owner.isEnum() ? owner : owner.getSuperclass()).getEnumConstants())
        .filter(owner::isInstance)
        .toArray();
  }

  static boolean isConstant(Object object) {
    return IS_CONSTANT.get(object.getClass());
  }

  static boolean holdsPrimitives(Object object) {
    return object.getClass().isArray() && !(object instanceof Object[]);
  }

  /** Its elements, or the values of its {@link #fields}, or where the JDK hides those its text. */
  @Nullable Object[] contents(Object object) {
    if (object instanceof Object[] elements) {
      return elements.clone();
    }
    Layout layout = layouts.get(object.getClass());
    @Nullable Object[] hidden = layout.isOpen() ? NONE : hidden(object);
    @Nullable Object[] all = Arrays.copyOf(hidden, hidden.length + layout.fields().size());
    for (int i = hidden.length; i < all.length; i++) {
      all[i] = get(layout.fields().get(i - hidden.length), object);
    }
    return all;
  }

  /** What it holds in the fields of a class of the JDK's. */
  private static @Nullable Object[] hidden(Object object) {
    if (object instanceof Collection<?> all) {
      return all.toArray();
    } else if (object instanceof Map<?, ?> map) {
      return Stream.concat(map.keySet().stream(), map.values().stream()).toArray();
    } else if (object instanceof Optional<?> optional) {
      return optional.stream().toArray();
    } else if (object instanceof Map.Entry<?, ?> entry) {
      return new Object[] {entry.getKey(), entry.getValue()};
    } else if (object instanceof AtomicReference<?> reference) {
      return new Object[] {reference.get()};
    }
    return isJdks(object.getClass()) ? new Object[] {object.toString()} : NONE;
  }

  /** The objects that a message may go on to from one, but for those that are constant. */
  List<Object> followed(Object object) {
    return changeable(
        Stream.concat(
            elements(object).stream(),
            layouts.get(object.getClass()).followed().stream().map(field -> get(field, object))));
  }

  /** Those of them that are in an array or in an object of the JDK's. */
  List<Object> elements(Object object) {
    return changeable(
        Arrays.stream(
            object instanceof Object[] elements
                ? elements
                : isOpen(object.getClass()) || holdsPrimitives(object) ? NONE : hidden(object)));
  }

  private static List<Object> changeable(Stream<@Nullable Object> parts) {
    return parts.filter(part -> part != null && !isConstant(part)).toList();
  }

  static boolean hasOwnText(Class<?> type) {
    try {
      return !isJdks(type.getMethod("toString").getDeclaringClass());
    } catch (NoSuchMethodException e) {
      throw new AssertionError("Every class has it", e);
    }
  }

  boolean readsStatics() {
    return read.stream().anyMatch(member -> !member.via().isEmpty());
  }

  UnsentChanges changes(Object[] values) {
    return new UnsentChanges(this, classes, inputs, values);
  }

  List<Field> fields(Class<?> type) {
    return layouts.get(type).fields();
  }

  /** Whether a copy of its {@link #fields} is a copy of an object. */
  boolean isOpen(Class<?> type) {
    return layouts.get(type).isOpen();
  }

  private Layout measure(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    boolean isOpen = !type.isHidden();
    Class<?> owner = type;
    for (; !isJdks(owner); owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          isOpen &= PrivateAccess.open(field) && fields.add(field);
        }
      }
    }
    return new Layout(
        fields,
        fields.stream().filter(field -> !field.getType().isPrimitive() && isRead(field)).toList(),
        isOpen && (owner == Object.class || owner == Record.class || owner == Number.class));
  }

  boolean isRead(Field field) {
    return read.stream()
        .anyMatch(
            member ->
                member.name().equals(field.getName())
                    && field.getDeclaringClass().equals(classes.find(member.owner())));
  }

  private static boolean isJdks(Class<?> type) {
    return type.getClassLoader() == null || type.getName().startsWith("java.");
  }

  static @Nullable Object get(Field field, @Nullable Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new AssertionError("It was opened", e);
    }
  }
}
