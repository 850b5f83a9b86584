package dev.kiln.runtime.check;

import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.runtime.jtp.JtpStorage;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.layout.Shape;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** An array in global or constant memory. Positions are those of its buffer. */
final class BufferCells implements Cells {
  /** A primitive of an element, and where it lies as in device memory. */
  private record Leaf(Primitive type, int offset) {}

  private final Placement placement;
  private final JtpStorage storage;
  private final ElementType type;
  private final boolean primitive;
  private final List<Leaf> leaves = new ArrayList<>();

  /** Records and enums pass through here, in the layout that they have on a device. */
  private final ByteBuffer element;

  /** The Java array of the last access, and the positions that it holds. */
  private Object array = this;

  private int from;
  private int to;

  BufferCells(JtpStorage storage, Placement placement, Type layout) {
    this.storage = storage;
    this.placement = placement;
    addLeaves(layout, 0);
    type = storage.type();
    primitive = type.javaType().isPrimitive();
    element = ByteBuffer.allocate(type.size()).order(ByteOrder.nativeOrder());
  }

  @Override
  public void load(int position, long[] slots, int[] value) {
    int index = seek(position, value.length);
    if (!primitive) {
      type.put(array, index, 1, element, 0);
    }
    for (int i = 0; i < value.length; i++) {
      slots[value[i]] = primitive ? get(index + i) : get(leaves.get(i));
    }
  }

  @Override
  public void store(int position, long[] slots, int[] value) {
    int index = seek(position, value.length);
    for (int i = 0; i < value.length; i++) {
      if (primitive) {
        set(index + i, slots[value[i]]);
      } else {
        Leaf leaf = leaves.get(i);
        Scalars.put(element, leaf.offset(), leaf.type().bytes(), slots[value[i]]);
      }
    }
    if (!primitive) {
      type.get(element, 0, array, index, 1);
    } else if (!storage.hasLeaves()) {
      storage.write(new Run.Piece(array, position));
    }
  }

  @Override
  public String subscripts(int position) {
    Shape shape = placement.shape();
    int leaf = 0;
    while (position < placement.position(leaf)
        || position - placement.position(leaf) >= shape.leafLength(leaf)) {
      leaf++;
    }
    String last = "[" + (position - placement.position(leaf)) + "]";
    if (shape.depth() < 3) {
      return shape.depth() == 1 ? last : "[" + leaf + "]" + last;
    }
    int outer = 0;
    for (int[] rows = placement.rows(); leaf >= rows[2 * outer + 1]; outer++) {
      leaf -= rows[2 * outer + 1];
    }
    return "[" + outer + "][" + leaf + "]" + last;
  }

  Object element(int position) {
    int index = seek(position, 1);
    return Array.get(array, index);
  }

  /**
   * Finds the Java array of a position, and returns its index there. A view of bytes gives a copy
   * of some elements.
   */
  private int seek(int position, int count) {
    if (!storage.hasLeaves()) {
      array = storage.array(position, count);
      return 0;
    } else if (position < from || position >= to) {
      array = storage.leaf(position);
      from = position - storage.offset(position);
      to = from + Array.getLength(array);
    }
    return position - from;
  }

  private long get(int index) {
    if (array instanceof float[] a) {
      return Float.floatToRawIntBits(a[index]);
    } else if (array instanceof int[] a) {
      return a[index];
    } else if (array instanceof double[] a) {
      return Double.doubleToRawLongBits(a[index]);
    } else if (array instanceof long[] a) {
      return a[index];
    } else if (array instanceof byte[] a) {
      return a[index];
    } else if (array instanceof short[] a) {
      return a[index];
    }
    return array instanceof char[] a ? a[index] : ((boolean[]) array)[index] ? 1 : 0;
  }

  private void set(int index, long bits) {
    if (array instanceof float[] a) {
      a[index] = Float.intBitsToFloat((int) bits);
    } else if (array instanceof int[] a) {
      a[index] = (int) bits;
    } else if (array instanceof double[] a) {
      a[index] = Double.longBitsToDouble(bits);
    } else if (array instanceof long[] a) {
      a[index] = bits;
    } else if (array instanceof byte[] a) {
      a[index] = (byte) bits;
    } else if (array instanceof short[] a) {
      a[index] = (short) bits;
    } else if (array instanceof char[] a) {
      a[index] = (char) bits;
    } else {
      ((boolean[]) array)[index] = bits != 0;
    }
  }

  private long get(Leaf leaf) {
    return switch (leaf.type()) {
      case BOOLEAN, BYTE -> element.get(leaf.offset());
      case SHORT -> element.getShort(leaf.offset());
      case CHAR -> element.getChar(leaf.offset());
      case INT, FLOAT -> element.getInt(leaf.offset());
      case LONG, DOUBLE -> element.getLong(leaf.offset());
    };
  }

  private void addLeaves(Type part, int offset) {
    if (part instanceof RecordType record) {
      for (int i = 0; i < record.components().size(); i++) {
        addLeaves(record.components().get(i).type(), offset + record.offset(i));
      }
    } else {
      leaves.add(new Leaf((Primitive) part.stored(), offset));
    }
  }
}
