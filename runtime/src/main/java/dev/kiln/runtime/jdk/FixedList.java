package dev.kiln.runtime.jdk;

import java.util.AbstractList;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Consumer;

/** What {@code List.of} gives a kernel. */
final class FixedList<E> extends AbstractList<E> implements RandomAccess {
  private final Object[] elements;

  FixedList(Object[] elements) {
    for (Object element : elements) {
      Objects.requireNonNull(element);
    }
    this.elements = elements;
  }

  @Override
  public int size() {
    return elements.length;
  }

  @Override
  public boolean isEmpty() {
    return elements.length == 0;
  }

  /** The JDK keeps one or two elements in fields, so it throws another class for those. */
  @Override
  @SuppressWarnings("unchecked") // The factories take nothing else.
  public E get(int index) {
    boolean inFields = elements.length == 1 || elements.length == 2;
    return (E) elements[inFields ? Objects.checkIndex(index, elements.length) : index];
  }

  @Override
  public boolean contains(Object wanted) {
    return indexOf(wanted) >= 0;
  }

  @Override
  public int indexOf(Object wanted) {
    return Elements.indexOf(this, Objects.requireNonNull(wanted));
  }

  @Override
  public void forEach(Consumer<? super E> action) {
    Elements.forEach(this, action);
  }

  @Override
  public Iterator<E> iterator() {
    return new Iterator<>() {
      private int position;

      @Override
      public boolean hasNext() {
        return position < elements.length;
      }

      @Override
      public E next() {
        if (position == elements.length) {
          throw new NoSuchElementException();
        }
        return get(position++);
      }
    };
  }
}
