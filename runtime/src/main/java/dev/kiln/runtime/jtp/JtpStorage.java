package dev.kiln.runtime.jtp;

import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Java arrays that stand for one buffer. */
public sealed class JtpStorage implements Storage permits JtpView {
  private final ElementType type;
  private final Object[] leaves;
  private final int[] positions;
  private final int count;

  /** Whether the leaves are the user's own arrays, which other threads may write. */
  private final boolean inPlace;

  /** Whether each leaf has been replaced by a weak reference to it. */
  private boolean weak;

  public JtpStorage(ElementType type, List<Object> all) {
    this(type, all, false);
  }

  JtpStorage(ElementType type, List<Object> all, boolean inPlace) {
    this.inPlace = inPlace;
    this.type = type;
    Object[] kept = new Object[all.size()];
    int size = 0;
    for (Object leaf : all) {
      if (Array.getLength(leaf) > 0) {
        kept[size++] = leaf;
      }
    }
    leaves = size == kept.length ? kept : Arrays.copyOf(kept, size);
    positions = new int[leaves.length];
    int end = 0;
    for (int i = 0; i < leaves.length; i++) {
      positions[i] = end;
      end += Array.getLength(leaves[i]);
    }
    count = end;
  }

  @Override
  public ElementType type() {
    return type;
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public boolean isInPlace() {
    return inPlace;
  }

  @Override
  public List<Run.Piece> inPlace(int position, int length) {
    var pieces = new ArrayList<Run.Piece>();
    visit(
        position,
        length,
        (leaf, from, n, done) -> pieces.add(new Run.Piece(leaf, from, n, position + done)));
    return pieces;
  }

  @Override
  public void holdWeakly() {
    if (inPlace && !weak) {
      weak = true;
      Arrays.setAll(leaves, i -> new WeakReference<>(leaves[i]));
    }
  }

  @Override
  public Storage as(ElementType numbers) {
    return new JtpView(this, numbers);
  }

  /** Whether Java arrays of its type hold it, so that it has {@linkplain #leaf leaves}. */
  public boolean hasLeaves() {
    return true;
  }

  @Override
  public void release() {
    // A closed device array may stay reachable, and should not hold on to its elements.
    Arrays.fill(leaves, this);
  }

  /** The array that holds a position. */
  public Object leaf(int position) {
    Object leaf = leaves[indexOf(position)];
    return leaf instanceof WeakReference<?> held ? Objects.requireNonNull(held.get()) : leaf;
  }

  /** The index of a position in its {@link #leaf}. */
  public int offset(int position) {
    return position - positions[indexOf(position)];
  }

  /** Whether the elements are less than a whole array, and not none. */
  boolean isPartial(int position, int length) {
    return length > 0 && (!hasLeaves() || Array.getLength(leaf(position)) != length);
  }

  /**
   * The elements as one array: the leaf itself, unless they are {@linkplain #isPartial partial}.
   */
  public Object array(int position, int length) {
    if (length > 0 && !isPartial(position, length)) {
      return leaf(position);
    }
    Object copy = Array.newInstance(type.javaType(), length);
    read(position, copy, 0, length);
    return copy;
  }

  void read(int position, Object target, int to, int length) {
    visit(position, length, (leaf, from, n, done) -> copy(leaf, from, target, to + done, n));
  }

  public void write(Run.Piece piece) {
    overwrite(
        piece.position(),
        piece.length(),
        (leaf, to, n, done) -> copy(piece.array(), piece.index() + done, leaf, to, n));
  }

  /** Sets one element. */
  public void set(int position, Object value) {
    overwrite(position, 1, (leaf, at, n, done) -> Array.set(leaf, at, value));
  }

  /** As {@link #visit}, for a part that sets each element. */
  void overwrite(int position, int length, Run.Part part) {
    visit(position, length, part);
  }

  /** Hands over the elements from a position on, one leaf's share at a time. */
  void visit(int position, int length, Run.Part part) {
    for (int done = 0; done < length; ) {
      Object leaf = leaf(position + done);
      int from = offset(position + done);
      int share = Math.min(length - done, Array.getLength(leaf) - from);
      part.accept(leaf, from, share, done);
      done += share;
    }
  }

  private static void copy(Object source, int from, Object target, int to, int length) {
    if (source != target || from != to) {
      System.arraycopy(source, from, target, to, length);
    }
  }

  private int indexOf(int position) {
    int found = Arrays.binarySearch(positions, position);
    return found >= 0 ? found : -found - 2;
  }
}
