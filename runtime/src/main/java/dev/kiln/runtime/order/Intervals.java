package dev.kiln.runtime.order;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Values that each cover some positions. A search takes time for those that it finds, and hardly
 * any for the others. It is a tree in the order of their starts, which random ranks keep shallow.
 */
final class Intervals<T extends Intervals.Interval> {
  /** The positions from one up to another. */
  interface Interval {
    int from();

    int to();
  }

  private static final class Node<T extends Interval> {
    T value;
    final int rank = ThreadLocalRandom.current().nextInt();
    @Nullable Node<T> left;
    @Nullable Node<T> right;

    /** The furthest end in its subtree. */
    int reach;

    Node(T value) {
      this.value = value;
      reach = value.to();
    }

    Node<T> with(@Nullable Node<T> left, @Nullable Node<T> right) {
      this.left = left;
      this.right = right;
      reach = Math.max(left == null ? 0 : left.reach, right == null ? 0 : right.reach);
      reach = Math.max(reach, value.to());
      return this;
    }
  }

  private @Nullable Node<T> root;
  private int size;

  int size() {
    return size;
  }

  void add(T value) {
    root = insert(root, new Node<>(value));
    size++;
  }

  /** Shows the test each value that overlaps some positions, in order. It must not add any. */
  void removeIf(int from, int to, Predicate<T> test) {
    root = from < to ? filter(root, from, to, test) : root;
  }

  /** Its value, if it has just one. Most arrays are only ever used whole, and need no search. */
  @Nullable T only() {
    return size == 1 && root != null ? root.value : null;
  }

  /** Replaces the {@linkplain #only only} value. */
  void replaceOnly(T value) {
    Node<T> top = Objects.requireNonNull(root);
    top.value = value;
    top.reach = value.to();
  }

  List<T> overlapping(Interval other) {
    List<T> found = new ArrayList<>();
    removeIf(
        other.from(),
        other.to(),
        value -> {
          found.add(value);
          return false;
        });
    return found;
  }

  void forEach(Consumer<T> action) {
    removeIf(
        0,
        Integer.MAX_VALUE,
        value -> {
          action.accept(value);
          return false;
        });
  }

  private Node<T> insert(@Nullable Node<T> top, Node<T> added) {
    if (top == null) {
      return added;
    } else if (added.value.from() < top.value.from()) {
      Node<T> left = insert(top.left, added);
      return left.rank > top.rank
          ? left.with(left.left, top.with(left.right, top.right))
          : top.with(left, top.right);
    }
    Node<T> right = insert(top.right, added);
    return right.rank > top.rank
        ? right.with(top.with(top.left, right.left), right.right)
        : top.with(top.left, right);
  }

  private @Nullable Node<T> filter(@Nullable Node<T> top, int from, int to, Predicate<T> test) {
    if (top == null || top.reach <= from) {
      return top;
    }
    Node<T> left = filter(top.left, from, to, test);
    if (top.value.from() >= to) {
      return top.with(left, top.right);
    }
    boolean removed = from < top.value.to() && test.test(top.value);
    size -= removed ? 1 : 0;
    Node<T> right = filter(top.right, from, to, test);
    return removed ? join(left, right) : top.with(left, right);
  }

  private @Nullable Node<T> join(@Nullable Node<T> left, @Nullable Node<T> right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    return left.rank > right.rank
        ? left.with(left.left, join(left.right, right))
        : right.with(join(left, right.left), right.right);
  }
}
