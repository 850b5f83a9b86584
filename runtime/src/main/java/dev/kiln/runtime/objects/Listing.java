package dev.kiln.runtime.objects;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.AbstractList;
import java.util.AbstractSequentialList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the elements of a collection. */
final class Listing {
  private static final Set<String> READING =
      Set.of(
          "get[int]",
          "size[]",
          "isEmpty[]",
          "iterator[]",
          "getFirst[]",
          "getLast[]",
          "stream[]",
          "forEach[interface java.util.function.Consumer]",
          "contains[class java.lang.Object]",
          "indexOf[class java.lang.Object]");

  /**
   * For a subclass of a collection such as {@code ArrayList}, whose {@code toArray} would bypass
   * it, a reading method that it overrides. Otherwise the empty string.
   */
  private static final ClassValue<String> BYPASSED =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          Class<?> base = jdkBase(type);
          return base == Object.class || Modifier.isAbstract(base.getModifiers())
              ? ""
              : Arrays.stream(type.getMethods())
                  .filter(method -> !isJdk(method.getDeclaringClass()))
                  .filter(
                      method ->
                          READING.contains(
                              method.getName() + Arrays.toString(method.getParameterTypes())))
                  .map(Method::getName)
                  .sorted()
                  .findFirst()
                  .orElse("");
        }
      };

  /** The collections that hold their own elements, their parts and their serial forms. */
  private static final Pattern OWNERS =
      Pattern.compile(
          "java\\.util\\.(ArrayList|ArrayDeque|LinkedList|Vector|Stack|PriorityQueue|\\w*(Hash|Tree|Enum)(Set|Map)"
              + "|ImmutableCollections|CollSer|Collections\\$(Empty|Singleton|Copies)\\w+|concurrent\\.\\w+)(\\$.*)?"
              + "|com\\.google\\.common\\.collect\\.\\w*Immutable.*");

  private static final ClassValue<Boolean> OPAQUE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return !type.isArray()
              && !OWNERS.matcher(type.getName()).matches()
              && !OWNERS.matcher(jdkBase(type).getName()).matches();
        }
      };

  /** What {@link #indexesArray} has found for a class whose lists all agree. */
  private static final ClassValue<AtomicReference<@Nullable Boolean>> INDEXES_ARRAY =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable Boolean> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  private Listing() {}

  /** Whether a bad index gives {@link ArrayIndexOutOfBoundsException}, which no class documents. */
  static boolean indexesArray(List<?> list) {
    if (isOpaque(list) && list.getClass() != Arrays.asList().getClass()) {
      return probe(list);
    }
    return Objects.requireNonNull(
        INDEXES_ARRAY
            .get(list.getClass())
            .updateAndGet(known -> known != null ? known : probe(list)));
  }

  @SuppressWarnings("ReturnValueIgnored") // It is there to fail.
  static boolean rejectsNull(List<?> list) {
    try {
      list.contains(null);
      return false;
    } catch (NullPointerException e) {
      return true;
    }
  }

  /** A list that grows on demand would take an index past its end. */
  @SuppressWarnings("ReturnValueIgnored") // It is there to fail.
  private static boolean probe(List<?> list) {
    try {
      list.get(-1);
      return false;
    } catch (RuntimeException e) {
      return e instanceof ArrayIndexOutOfBoundsException;
    }
  }

  /** Whether its elements may come from anywhere, such as an array that a kernel writes. */
  static boolean isOpaque(Object source) {
    return OPAQUE.get(source.getClass());
  }

  static boolean hasOwnRules(Object list) {
    Object inner = list.getClass() == Arrays.asList().getClass() ? list : Backing.of(list);
    return !isJdk(inner.getClass()) && isOpaque(inner);
  }

  /**
   * Whether each way to read a collection gives the elements that the launch found, and none is an
   * object that it refills for several of them.
   */
  static boolean isSteady(Collection<?> all, Object[] found) {
    List<Object> each = new ArrayList<>();
    all.forEach(each::add);
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return all.size() == found.length
        && Arrays.equals(found, each.toArray())
        && Arrays.equals(found, all.stream().toArray())
        && (!(all instanceof List<?> list)
            || !(all instanceof RandomAccess || all instanceof AbstractList)
            || all instanceof AbstractSequentialList
            || Arrays.equals(found, IntStream.range(0, found.length).mapToObj(list::get).toArray()))
        && Arrays.stream(found)
            .filter(one -> one != null && !(one instanceof Enum || one instanceof Record))
            .allMatch(one -> isJdk(one.getClass()) || seen.add(one));
  }

  static Object[] of(Collection<?> all, String name) {
    String method = BYPASSED.get(all.getClass());
    if (!method.isEmpty()) {
      throw new IllegalArgumentException(
          "A kernel cannot use %s, an instance of %s, which overrides %s(): a device would run the original. Put its elements in a plain list."
              .formatted(name, all.getClass().getName(), method));
    }
    try {
      if (all.size() > Pool.MOST) {
        throw new IllegalStateException("It has more than " + Pool.MOST + " elements");
      }
      return all.toArray();
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "A kernel cannot use %s, because the host reads all its elements before the launch, and that failed"
              .formatted(name),
          e);
    }
  }

  private static Class<?> jdkBase(Class<?> type) {
    return isJdk(type) ? type : jdkBase(type.getSuperclass());
  }

  private static boolean isJdk(Class<?> type) {
    return type.getName().startsWith("java.");
  }
}
