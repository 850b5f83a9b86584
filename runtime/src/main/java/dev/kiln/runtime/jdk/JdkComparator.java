package dev.kiln.runtime.jdk;

import java.util.Comparator;

/** Stands for {@link Comparator}, whose own versions of these are objects in static fields. */
@SuppressWarnings("UnnecessaryLambda")
interface JdkComparator<T> {
  int compare(T a, T b);

  default Comparator<T> reversed() {
    return (a, b) -> compare(b, a);
  }

  static <T extends Comparable<? super T>> Comparator<T> naturalOrder() {
    return (a, b) -> a.compareTo(b);
  }

  static <T extends Comparable<? super T>> Comparator<T> reverseOrder() {
    return (a, b) -> b.compareTo(a);
  }
}
