package dev.kiln.runtime.objects;

import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Route;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.RecordMaker;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one launch has read from the host's objects. */
public final class HostObjects {
  /** The steps that give what the host holds, and no copy of it. */
  private static final Set<Route.Step> FOUND =
      Set.of(Route.Step.FIELD, Route.Step.STATIC, Route.Step.VALUE);

  final @Nullable Object receiver;
  final Object[] arguments;
  final Pool pool = new Pool();
  final Copies copies = new Copies();

  private final LinkedRoutes linked;
  private final @Nullable Object[] values;

  /** The inputs that are columns. */
  private final List<Integer> columns = new ArrayList<>();

  /** Null unless the kernel writes, and has copies that this could leave out of date. */
  private @Nullable Views written;

  HostObjects(LinkedRoutes linked, @Nullable Object receiver, Object[] arguments) {
    this.linked = linked;
    this.receiver = receiver;
    this.arguments = arguments;
    values = new Object[linked.routes.length];
    for (int i = 0; i < values.length; i++) {
      LinkedRoute route = linked.routes[i];
      if (route != null && route.route.isColumn()) {
        columns.add(i);
      } else if (route != null) {
        values[i] = route.read(this);
      }
    }
    if (!columns.isEmpty()) {
      fillColumns();
    }
  }

  /** The value of an input that has a route. */
  public @Nullable Object value(int input) {
    return values[input];
  }

  Object column(Route wanted) {
    int input =
        columns.stream().filter(i -> route(i).route.equals(wanted)).findFirst().orElseThrow();
    return Objects.requireNonNull(values[input]);
  }

  /** The object with a number. */
  public @Nullable Object object(int number) {
    return pool.get(number);
  }

  /** Those that have numbers. */
  public Stream<Object> all() {
    return IntStream.range(1, pool.size()).mapToObj(i -> Objects.requireNonNull(pool.get(i)));
  }

  /** The buffers, segments and arrays of objects whose copies the kernel writes. */
  public Stream<Object> writtenViews() {
    return Stream.concat(copies.extents.stream(), copies.lists.stream().map(Copies.Listed::extent))
        .filter(extent -> extent.written().getAsBoolean())
        .map(Extent::memory);
  }

  /** The columns that hold numbers come first, since they add objects as they go. */
  private void fillColumns() {
    int[] growing = columns.stream().filter(i -> route(i).isNumbered()).mapToInt(i -> i).toArray();
    int room = 0;
    for (int number = 1; number < pool.size(); number++) {
      if (number >= room) {
        room = pool.size() + number / 2;
        for (int input : growing) {
          resize(input, room);
        }
      }
      for (int input : growing) {
        load(input, number);
      }
    }
    for (int input : columns) {
      LinkedRoute route = route(input);
      Object column = resize(input, pool.size());
      for (int number = 1; !route.isNumbered() && number < pool.size(); number++) {
        load(input, number);
      }
      if (!route.type.isArray()) {
        copies.add(
            column,
            (from, count) -> {
              for (int number = from; number < from + count; number++) {
                route.store(column, number, this);
              }
            });
      }
    }
  }

  private void load(int input, int number) {
    route(input)
        .load(
            Objects.requireNonNull(values[input]),
            number,
            Objects.requireNonNull(pool.get(number)),
            this);
  }

  private Object resize(int input, int length) {
    Object old = values[input];
    Object column = Array.newInstance(route(input).type, length);
    if (old != null) {
      System.arraycopy(old, 0, column, 0, Math.min(length, Array.getLength(old)));
    }
    values[input] = column;
    return column;
  }

  private LinkedRoute route(int input) {
    return Objects.requireNonNull(linked.routes[input]);
  }

  /**
   * Gets ready for the kernel's writes, given the values of all its inputs.
   *
   * @param resident gives the arrays of one class that a device keeps
   * @throws IllegalArgumentException if a copy would hide a write from another view of its memory
   */
  public void watch(Object[] all, Function<Class<?>, Set<Object>> resident) {
    if (linked.inputs.stream().anyMatch(Input::isCache)) {
      checkSourcesOfCaches(all);
    }
    boolean viewed = !copies.extents.isEmpty() || !copies.lists.isEmpty();
    Views views = viewed ? new Views(linked.kernel, copies, resident) : null;
    for (Input input : linked.inputs) {
      Object value = all[input.number()];
      if (!input.use().isArray() || !value.getClass().isArray()) {
        continue;
      }
      boolean writes = input.use().writes();
      Views concerned =
          views != null && views.concerns(ElementType.of(value.getClass()).javaType())
              ? views
              : null;
      if (views != null && !copies.lists.isEmpty()) {
        views.addRows(value, input);
      }
      if (writes || concerned != null) {
        for (Object leaf : HostArray.withNullRows(value).leaves()) {
          if (!copies.watch(leaf, writes) && concerned != null) {
            concerned.add(leaf, input);
          }
        }
      }
    }
    if (views != null) {
      views.check();
      linked.inputs.stream()
          .filter(input -> input.use().writes() && input.route() != null && !input.isCache())
          .forEach(input -> views.checkOwnFields(input.route(), linked.classes));
      if (linked.inputs.stream().anyMatch(input -> input.use().writes())) {
        written = views;
      }
    }
  }

  /**
   * Each call of a getter works an empty cache out again, so what it reads must not change. The
   * build sees to that, unless an array has two names. A getter reads no argument.
   */
  private void checkSourcesOfCaches(Object[] all) {
    var writers = new IdentityHashMap<Object, Input>();
    for (Input input : linked.inputs) {
      if (input.use().writes()) {
        leaves(all[input.number()]).forEach(leaf -> writers.put(leaf, input));
      }
    }
    for (Input input : linked.inputs) {
      if (input.use().isArray()
          && !input.use().writes()
          && input.source() != Input.Source.ARGUMENT) {
        for (Object leaf : leaves(all[input.number()])) {
          Input writer = writers.get(leaf);
          if (writer != null && Array.getLength(leaf) > 0) {
            throw new IllegalArgumentException(
                "%s cannot run, because a getter may fill a cache from %s, which it writes as %s. Write to another array."
                    .formatted(linked.kernel, input.display(), writer.display()));
          }
        }
      }
    }
  }

  private static List<Object> leaves(Object value) {
    return value.getClass().isArray() ? HostArray.withNullRows(value).leaves() : List.of();
  }

  /** Stores what the kernel has changed in fields, arrays of objects, buffers and segments. */
  public void writeBack() {
    copies.writeBack();
    if (written != null) {
      written.checkOpaque();
    }
  }

  /** Whether an object stands twice in some of the inputs that are lists of objects. */
  public boolean repeats(IntPredicate among) {
    var seen = new BitSet();
    Set<Object> lists = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof int[] numbers
          && linked.inputs.get(i).isListOfObjects()
          && among.test(i)
          && lists.add(numbers)) {
        for (int number : numbers) {
          if (number != 0 && seen.get(number)) {
            return true;
          }
          seen.set(number);
        }
      }
    }
    return false;
  }

  /** Whether two inputs that are lists of objects hold the same ones in the same places. */
  public boolean coincide(int a, int b) {
    return Objects.deepEquals(values[a], values[b]);
  }

  /** Whether a stretch of an input that is a list holds the object that another input numbers. */
  public boolean holds(int list, long from, long count, int object) {
    return values[list] instanceof int[] numbers
        && values[object] instanceof Integer wanted
        && wanted != 0
        && from >= 0
        && Arrays.stream(numbers).skip(from).limit(count).anyMatch(number -> number == wanted);
  }

  /** Whether some inputs are arrays that stand for fields, lists, buffers or segments. */
  public boolean hasCopies() {
    return !copies.isEmpty();
  }

  /** Whether only the calling thread may use some of them. */
  public boolean isConfined() {
    return copies.extents.stream().anyMatch(Extent::isConfined);
  }

  /** An input that would be different if it were read now; -1 if there is none. */
  public int changed() {
    var now = new HostObjects(linked, receiver, arguments);
    for (int i = 0; i < values.length; i++) {
      if (!(values[i] instanceof HostObjects) && !isAsBefore(i, now.values[i])) {
        return i;
      }
    }
    return -1;
  }

  /** A user's array must be the very same, since a kernel could write another that is equal. */
  private boolean isAsBefore(int input, @Nullable Object now) {
    Object then = values[input];
    if (then == null || !then.getClass().isArray() || !FOUND.contains(route(input).route.step())) {
      return RecordMaker.isEqual(then, now);
    } else if (!route(input).route.isColumn()) {
      return then.equals(now);
    }
    return then.getClass().componentType().isArray()
        ? Arrays.equals((Object[]) then, (Object[]) now)
        : RecordMaker.isEqual(then, now);
  }
}
