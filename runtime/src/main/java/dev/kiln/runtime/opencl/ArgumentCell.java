package dev.kiln.runtime.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_context;
import org.jocl.cl_kernel;

/**
 * Eight bytes through which a device's kernels get their scalars and buffers. JOCL takes three
 * times as long to find what any other pointer stands for as to use one that holds an address, and
 * a launch on new arrays would spend more time on that than in all of Kiln.
 */
final class ArgumentCell {
  /** Devices are little-endian, so the first bytes of a long hold any narrower scalar. */
  private final ByteBuffer bytes =
      ByteBuffer.allocateDirect(Long.BYTES).order(ByteOrder.nativeOrder());

  private final Pointer pointer = Pointer.to(bytes);

  /**
   * Makes the pointer hold its address. JOCL stores that in a pointer to which a call's argument
   * points, and any call that only reads its argument will do.
   */
  synchronized void resolve(cl_context context) {
    ClBuffer.holding(context, Pointer.to(pointer), Sizeof.POINTER).release();
  }

  /** Sets an argument to the low bytes of some bits, and gives the status. */
  synchronized int pass(cl_kernel kernel, int index, int size, long bits) {
    bytes.putLong(0, bits);
    return CL.clSetKernelArg(kernel, index, size, pointer);
  }
}
