package dev.kiln.runtime.launch;

import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.objects.HostObjects;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
          Optional.ofNullable(get(field, null)).ifPresent(values::add);
        }
      }
    }
    return values;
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
    }
    return isJdks(object.getClass()) ? new Object[] {object.toString()} : NONE;
  }

  /** The objects that a message may go on to from one, but for those that are constant. */
  List<Object> followed(Object object) {
    Layout layout = layouts.get(object.getClass());
    List<@Nullable Object> parts = new ArrayList<>();
    if (object instanceof Object[] elements) {
      Collections.addAll(parts, elements);
    } else if (!layout.isOpen() && !holdsPrimitives(object)) {
      Collections.addAll(parts, hidden(object));
    }
    layout.followed().forEach(field -> parts.add(get(field, object)));
    parts.removeIf(part -> part == null || isConstant(part));
    return List.copyOf(parts);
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

  private boolean isRead(Field field) {
    return read.stream()
        .anyMatch(
            member ->
                member.name().equals(field.getName())
                    && field.getDeclaringClass().equals(classes.find(member.owner())));
  }

  private static boolean isJdks(Class<?> type) {
    return type.getClassLoader() == null || type.getName().startsWith("java.");
  }

  private static @Nullable Object get(Field field, @Nullable Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new AssertionError("It was opened", e);
    }
  }
}
