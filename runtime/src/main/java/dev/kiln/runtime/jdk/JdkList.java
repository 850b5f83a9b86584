package dev.kiln.runtime.jdk;

import java.util.List;

/** Stands for the factories of {@link List}. */
final class JdkList {
  private JdkList() {}

  static <E> List<E> of() {
    return new FixedList<>(new Object[] {});
  }

  static <E> List<E> of(E e1) {
    return new FixedList<>(new Object[] {e1});
  }

  static <E> List<E> of(E e1, E e2) {
    return new FixedList<>(new Object[] {e1, e2});
  }

  static <E> List<E> of(E e1, E e2, E e3) {
    return new FixedList<>(new Object[] {e1, e2, e3});
  }

  static <E> List<E> of(E e1, E e2, E e3, E e4) {
    return new FixedList<>(new Object[] {e1, e2, e3, e4});
  }

  static <E> List<E> of(E e1, E e2, E e3, E e4, E e5) {
    return new FixedList<>(new Object[] {e1, e2, e3, e4, e5});
  }

  static <E> List<E> of(E e1, E e2, E e3, E e4, E e5, E e6) {
    return new FixedList<>(new Object[] {e1, e2, e3, e4, e5, e6});
  }

  static <E> List<E> of(E e1, E e2, E e3, E e4, E e5, E e6, E e7) {
    return new FixedList<>(new Object[] {e1, e2, e3, e4, e5, e6, e7});
  }

  static <E> List<E> of(E e1, E e2, E e3, E e4, E e5, E e6, E e7, E e8) {
    return new FixedList<>(new Object[] {e1, e2, e3, e4, e5, e6, e7, e8});
  }

  static <E> List<E> of(E e1, E e2, E e3, E e4, E e5, E e6, E e7, E e8, E e9) {
    return new FixedList<>(new Object[] {e1, e2, e3, e4, e5, e6, e7, e8, e9});
  }

  static <E> List<E> of(E e1, E e2, E e3, E e4, E e5, E e6, E e7, E e8, E e9, E e10) {
    return new FixedList<>(new Object[] {e1, e2, e3, e4, e5, e6, e7, e8, e9, e10});
  }

  static <E> List<E> of(Object[] elements) {
    return new FixedList<>(elements.clone());
  }
}
