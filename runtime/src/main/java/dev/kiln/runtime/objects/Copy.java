package dev.kiln.runtime.objects;

import dev.kiln.runtime.layout.Run;
import java.lang.reflect.Array;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** An array that a kernel gets in place of something else. */
final class Copy {
  final Object array;

  private final Writer writer;

  /** What the array held at first; null unless the kernel writes it. */
  private @Nullable Object before;

  /** Stores some neighbouring elements of the array where they came from. */
  interface Writer {
    void write(int from, int count);
  }

  Copy(Object array, Writer writer) {
    this.array = array;
    this.writer = writer;
  }

  boolean isWritten() {
    return before != null;
  }

  /** Says that the kernel may write it. */
  void watch() {
    if (before == null) {
      before = new Run.Piece(array, 0).copy();
    }
  }

  /** Stores only what has changed, since the rest may be another thread's. */
  void writeBack() {
    Object old = before;
    if (old == null) {
      return;
    }
    int length = Array.getLength(array);
    IntPredicate changed = changes(old);
    int from = 0;
    for (int i = 0; i <= length; i++) {
      if (i == length || !changed.test(i)) {
        if (from < i) {
          writer.write(from, i - from);
        }
        from = i + 1;
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // A record that nobody wrote is the same object.
  private IntPredicate changes(Object old) {
    if (array instanceof float[] a && old instanceof float[] b) {
      return i -> Float.floatToRawIntBits(a[i]) != Float.floatToRawIntBits(b[i]);
    } else if (array instanceof double[] a && old instanceof double[] b) {
      return i -> Double.doubleToRawLongBits(a[i]) != Double.doubleToRawLongBits(b[i]);
    } else if (array instanceof int[] a && old instanceof int[] b) {
      return i -> a[i] != b[i];
    } else if (array instanceof long[] a && old instanceof long[] b) {
      return i -> a[i] != b[i];
    } else if (array instanceof byte[] a && old instanceof byte[] b) {
      return i -> a[i] != b[i];
    } else if (array instanceof Object[] a && old instanceof Object[] b) {
      return i -> a[i] != b[i];
    }
    return i -> !Array.get(array, i).equals(Array.get(old, i));
  }
}
