package dev.kiln.processor.ir;

import dev.kiln.processor.type.Type;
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

  /** A CPU device keeps the private memory of a whole group on one thread's stack. */
  public static final int MOST_PRIVATE_BYTES = 16 * 1024;

  /** OpenCL's address spaces. */
  public enum Space {
    GLOBAL,
    CONSTANT,
    LOCAL,
    PRIVATE
  }

  /** Whether it is a buffer that the host fills. */
  public boolean isBuffer() {
    return space == Space.GLOBAL || space == Space.CONSTANT;
  }
}
