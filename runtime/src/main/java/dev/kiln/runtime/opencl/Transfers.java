package dev.kiln.runtime.opencl;

import dev.kiln.runtime.layout.Run;
import org.jocl.Pointer;

/**
 * Copies between Java arrays and buffers. A plain copy hands the array to the driver, and any other
 * is a {@link StagedCopy}.
 */
final class Transfers {
  /** Below this size, a call to the driver costs more than copying the bytes once more. */
  private static final int SMALL = 64 << 10;

  private final Tuning tuning;

  Transfers(Tuning tuning) {
    this.tuning = tuning;
  }

  void write(ClQueue queue, ClStorage target, Run run) {
    if (!isPlain(target, run)) {
      queue.guard(new StagedCopy(queue, target, run)::write);
      return;
    }
    awaitKernels(queue);
    for (Run.Piece piece : run.pieces()) {
      long bytes = target.bytes(piece.length());
      queue.writeNow(target.buffer, target.bytes(piece.position()), bytes, pointer(target, piece));
    }
  }

  void read(ClQueue queue, ClStorage source, Run run) {
    // Staged, one call both waits for the kernel and copies, with no Java array locked meanwhile.
    if (!isPlain(source, run) || (source.bytes(run.count()) <= SMALL && queue.isBusy())) {
      queue.guard(new StagedCopy(queue, source, run)::read);
      return;
    }
    awaitKernels(queue);
    for (Run.Piece piece : run.pieces()) {
      long bytes = source.bytes(piece.length());
      queue.readNow(source.buffer, source.bytes(piece.position()), bytes, pointer(source, piece));
    }
  }

  private boolean isPlain(ClStorage storage, Run run) {
    long bytes = storage.bytes(run.count());
    int pieces = run.pieces().size();
    return storage.type().isNumeric()
        && !run.hasMover()
        && !tuning.staging
        && (pieces == 1 || bytes / pieces > SMALL);
  }

  /**
   * JOCL blocks the garbage collector while it holds an array, so that must not wait on a kernel.
   */
  private static void awaitKernels(ClQueue queue) {
    if (queue.isBusy()) {
      queue.finish();
    }
  }

  private static Pointer pointer(ClStorage storage, Run.Piece piece) {
    return pointer(piece.array()).withByteOffset(storage.bytes(piece.index()));
  }

  private static Pointer pointer(Object array) {
    if (array instanceof float[] a) {
      return Pointer.to(a);
    } else if (array instanceof int[] a) {
      return Pointer.to(a);
    } else if (array instanceof double[] a) {
      return Pointer.to(a);
    } else if (array instanceof long[] a) {
      return Pointer.to(a);
    } else if (array instanceof short[] a) {
      return Pointer.to(a);
    } else if (array instanceof char[] a) {
      return Pointer.to(a);
    }
    return Pointer.to((byte[]) array);
  }
}
