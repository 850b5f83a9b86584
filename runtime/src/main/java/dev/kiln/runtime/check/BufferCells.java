package dev.kiln.runtime.check;

import dev.kiln.runtime.jtp.JtpStorage;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.layout.Shape;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** An array in global or constant memory. Positions are those of its buffer. */
final class BufferCells implements Cells {
  final Placement placement;

  private final JtpStorage storage;
  private final ElementType type;
  private final boolean primitive;
  private final List<Listing.Leaf> leaves;

  /** Records and enums pass through here, in the layout that they have on a device. */
  private final ByteBuffer element;

  /** The Java array of the last access, and the positions that it holds. */
  private Object array = this;

  private int from;
  private int to;

  BufferCells(JtpStorage storage, Placement placement, List<Listing.Leaf> leaves) {
    this.storage = storage;
    this.placement = placement;
    this.leaves = leaves;
    type = storage.type();
    primitive = type.javaType().isPrimitive();
    element = ByteBuffer.allocate(type.size()).order(ByteOrder.nativeOrder());
  }

  @Override
  public void load(int position, long[] registers, int[] operands) {
    int index = seek(position);
    if (!primitive) {
      type.put(array, index, 1, element, 0);
    }
    for (int i = 1; i < operands.length; i++) {
      registers[operands[i]] = primitive ? get(index + i - 1) : get(leaves.get(i - 1));
    }
  }

  @Override
  public void store(int position, long[] registers, int[] operands) {
    int index = seek(position);
    for (int i = 1; i < operands.length; i++) {
      if (primitive) {
        set(index + i - 1, registers[operands[i]]);
      } else {
        Listing.Leaf leaf = leaves.get(i - 1);
        Scalars.put(element, leaf.offset(), bytes(leaf), registers[operands[i]]);
      }
    }
    if (!primitive) {
      type.get(element, 0, array, index, 1);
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
    int index = seek(position);
    return Array.get(array, index);
  }

  /** Finds the Java array of a position, and returns its index there. */
  private int seek(int position) {
    if (position < from || position >= to) {
      array = storage.leaf(position);
      from = position - storage.offset(position);
      to = from + Array.getLength(array);
    }
    return position - from;
  }

  private long get(int index) {
    if (array instanceof float[] a) {
      return Arithmetic.bits(a[index]);
    } else if (array instanceof int[] a) {
      return a[index];
    } else if (array instanceof double[] a) {
      return Arithmetic.doubleBits(a[index]);
    } else if (array instanceof long[] a) {
      return a[index];
    } else if (array instanceof byte[] a) {
      return a[index];
    } else if (array instanceof short[] a) {
      return a[index];
    }
    return array instanceof char[] a ? a[index] : Arithmetic.bit(((boolean[]) array)[index]);
  }

  private void set(int index, long bits) {
    if (array instanceof float[] a) {
      a[index] = Arithmetic.asFloat(bits);
    } else if (array instanceof int[] a) {
      a[index] = (int) bits;
    } else if (array instanceof double[] a) {
      a[index] = Arithmetic.asDouble(bits);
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

  private long get(Listing.Leaf leaf) {
    return switch (bytes(leaf)) {
      case 1 -> element.get(leaf.offset());
      case 2 ->
          leaf.type() == 'C' ? element.getChar(leaf.offset()) : element.getShort(leaf.offset());
      case 4 -> element.getInt(leaf.offset());
      default -> element.getLong(leaf.offset());
    };
  }

  private static int bytes(Listing.Leaf leaf) {
    return switch (leaf.type()) {
      case 'Z', 'B' -> 1;
      case 'S', 'C' -> 2;
      case 'I', 'F' -> 4;
      default -> 8;
    };
  }
}
