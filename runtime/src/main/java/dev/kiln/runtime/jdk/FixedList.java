package dev.kiln.runtime.jdk;

import java.io.Serializable;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code List.of} gives a kernel. It has the same public supertypes as what Java gets. */
@SuppressWarnings("serial") // No host has one.
final class FixedList<E> extends AbstractCollection<E>
    implements List<E>, RandomAccess, Serializable {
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

  @Override
  @SuppressWarnings("unchecked") // The processor reads the twin as the JDK's class.
  public Stream<E> stream() {
    return (Stream<E>) (Object) Elements.stream(this);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof List<?> list) || list.size() != size()) {
      return false;
    }
    int position = 0;
    for (Object element : list) {
      if (!Objects.equals(elements[position++], element)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(elements);
  }

  @Override
  public E set(int index, E element) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void add(int index, E element) {
    throw new UnsupportedOperationException();
  }

  @Override
  public E remove(int index) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean addAll(int index, Collection<? extends E> more) {
    throw new UnsupportedOperationException();
  }

  // The build refuses the rest, since a device has no ArrayList.

  @Override
  public int lastIndexOf(Object wanted) {
    return new ArrayList<>(this).lastIndexOf(wanted);
  }

  @Override
  public ListIterator<E> listIterator() {
    return new ArrayList<>(this).listIterator();
  }

  @Override
  public ListIterator<E> listIterator(int index) {
    return new ArrayList<>(this).listIterator(index);
  }

  @Override
  public List<E> subList(int from, int to) {
    return new ArrayList<>(this).subList(from, to);
  }
}
