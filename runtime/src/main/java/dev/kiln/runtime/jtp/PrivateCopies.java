package dev.kiln.runtime.jtp;

import dev.kiln.compiler.collision.Family;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.runtime.backend.Launch;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Keeps threads from losing each other's updates, although the kernel's method makes them plainly.
 * Each thread updates its own copy of such an array, and the copies are merged at the end. Where
 * that cannot be done, one thread runs the whole launch.
 */
final class PrivateCopies {
  /** A launch of any size may spend the time to copy so many elements. */
  private static final long LEAST_ELEMENTS = 1 << 18;

  private static final long MOST_ELEMENTS = 1 << 24;
  private static final Set<Class<?>> MERGED =
      Set.of(int.class, long.class, float.class, double.class);

  private static final Queue<Object[]> UNUSED = new ConcurrentLinkedQueue<>();

  final int threads;
  private final Object[] arguments;
  private final List<Hazards.Updated> colliding;
  private final Queue<Object[]> idle;
  private final Queue<Object[]> copies;

  /** For items that never meet. */
  PrivateCopies(Object[] arguments, int threads) {
    this.arguments = arguments;
    this.threads = threads;
    colliding = List.of();
    idle = UNUSED;
    copies = UNUSED;
  }

  PrivateCopies(
      Launch launch, List<Hazards.Updated> colliding, Object[] arguments, int mostThreads) {
    this.arguments = arguments;
    this.colliding = colliding;
    idle = new ConcurrentLinkedQueue<>();
    copies = new ConcurrentLinkedQueue<>();
    idle.add(arguments);
    long room = Math.min(Math.max(launch.range().count(), LEAST_ELEMENTS), MOST_ELEMENTS);
    long elements = 0;
    for (Hazards.Updated array : colliding) {
      boolean copied =
          array.merge() != null
              && array.input() < arguments.length
              && MERGED.contains(launch.elementType(array.input()).javaType());
      elements += copied ? count(arguments[array.input()]) : room + 1;
    }
    threads = (int) Math.min(mostThreads, 1 + room / Math.max(1, elements));
  }

  /** Arguments that no other thread has, until they are given back. */
  Object[] take() {
    Object[] own = colliding.isEmpty() ? arguments : idle.poll();
    if (own == null) {
      own = arguments.clone();
      for (Hazards.Updated array : colliding) {
        own[array.input()] = identities(own[array.input()], Objects.requireNonNull(array.merge()));
      }
      copies.add(own);
    }
    return own;
  }

  void giveBack(Object[] own) {
    if (!colliding.isEmpty()) {
      idle.add(own);
    }
  }

  /** Once all threads are done. */
  void merge() {
    for (Object[] copy : copies) {
      for (Hazards.Updated array : colliding) {
        merge(arguments[array.input()], copy[array.input()], Objects.requireNonNull(array.merge()));
      }
    }
  }

  private static long count(@Nullable Object array) {
    return array instanceof Object[] rows
        ? Arrays.stream(rows).mapToLong(row -> 1 + count(row)).sum()
        : array == null ? 0 : Array.getLength(array);
  }

  private static @Nullable Object identities(@Nullable Object like, Family family) {
    if (like == null) {
      return null;
    }
    Object copy = Array.newInstance(like.getClass().getComponentType(), Array.getLength(like));
    if (copy instanceof Object[] rows) {
      Arrays.setAll(rows, i -> identities(((Object[]) like)[i], family));
    } else if (copy instanceof int[] ints) {
      Arrays.fill(ints, (int) family.identity(Primitive.INT).bits());
    } else if (copy instanceof long[] longs) {
      Arrays.fill(longs, family.identity(Primitive.LONG).bits());
    } else if (copy instanceof float[] floats) {
      Arrays.fill(floats, (float) family.identity(Primitive.FLOAT).real());
    } else {
      Arrays.fill((double[]) copy, family.identity(Primitive.DOUBLE).real());
    }
    return copy;
  }

  /** An element that no item has updated is not written, since another thread may be using it. */
  private static void merge(@Nullable Object into, Object copy, Family family) {
    int length = into == null ? 0 : Array.getLength(into);
    if (into instanceof Object[] rows) {
      for (int i = 0; i < length; i++) {
        merge(rows[i], ((Object[]) copy)[i], family);
      }
    } else if (into instanceof int[] ints && copy instanceof int[] own) {
      long identity = family.identity(Primitive.INT).bits();
      for (int i = 0; i < length; i++) {
        if (own[i] != identity) {
          ints[i] = (int) family.apply(ints[i], own[i]);
        }
      }
    } else if (into instanceof long[] longs && copy instanceof long[] own) {
      long identity = family.identity(Primitive.LONG).bits();
      for (int i = 0; i < length; i++) {
        if (own[i] != identity) {
          longs[i] = family.apply(longs[i], own[i]);
        }
      }
    } else if (into instanceof float[] floats && copy instanceof float[] own) {
      double identity = family.identity(Primitive.FLOAT).real();
      for (int i = 0; i < length; i++) {
        if (Double.compare(own[i], identity) != 0) {
          floats[i] = (float) family.apply(floats[i], own[i]);
        }
      }
    } else if (into instanceof double[] doubles && copy instanceof double[] own) {
      double identity = family.identity(Primitive.DOUBLE).real();
      for (int i = 0; i < length; i++) {
        if (Double.compare(own[i], identity) != 0) {
          doubles[i] = family.apply(doubles[i], own[i]);
        }
      }
    }
  }
}
