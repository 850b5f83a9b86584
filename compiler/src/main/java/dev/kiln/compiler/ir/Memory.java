package dev.kiln.compiler.ir;

import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.List;

/**
 * A flat run of elements.
 *
 * @param number unique in its kernel
 * @param input the input that provides it, or -1 if the kernel declares it
 * @param shape the lengths of memory that the kernel declares
 */
public record Memory(
    int number, String name, Type element, Space space, int input, List<Expr> shape) {

  /** The private memory in which an item of a filtered chain gathers its elements. */
  public static final int CHUNK_BYTES = 256;

  /** A CPU device keeps the private memory of a whole group on one thread's stack. */
  public static final int MOST_PRIVATE_BYTES = 16 * 1024;

  /** OpenCL's address spaces. */
  public enum Space {
    GLOBAL,
    CONSTANT,
    LOCAL,
    PRIVATE
  }

  /** The number of elements of memory that the kernel declares. */
  public Expr length() {
    return shape.stream().reduce((a, b) -> Build.binary(Operator.MULTIPLY, a, b)).orElseThrow();
  }

  /** How many elements an access of that type covers. */
  public int elementsIn(Type access) {
    return element instanceof Primitive && access instanceof RecordType vector
        ? vector.components().size()
        : 1;
  }

  /** The most elements that it may have, if it is private. */
  public int mostPrivateElements() {
    return MOST_PRIVATE_BYTES / element.bytes();
  }

  /** Whether it is a buffer that the host fills. */
  public boolean isBuffer() {
    return space == Space.GLOBAL || space == Space.CONSTANT;
  }
}
