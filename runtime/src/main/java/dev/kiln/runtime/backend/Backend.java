package dev.kiln.runtime.backend;

import dev.kiln.Range;
import dev.kiln.compiler.adapt.Feature;
import dev.kiln.compiler.tile.MatrixUnit;
import dev.kiln.runtime.layout.ElementType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** One device, as its driver sees it. All methods here and in its parts are thread-safe. */
public interface Backend {
  Capabilities capabilities();

  /** What compiled kernels must be adapted to do without. */
  default Set<Feature> lacks() {
    return Set.of();
  }

  /**
   * Whether kernels work on Java arrays in place, so that {@link #allocateFor} makes no second
   * copy.
   */
  boolean sharesHostMemory();

  /** What it multiplies tiles with. The first call may try that out. */
  default MatrixUnit matrixUnit() {
    return MatrixUnit.NONE;
  }

  /** Whether it does all work in Java, during the call that starts it. */
  default boolean runsInJava() {
    return false;
  }

  /** Whether it serves a launch's {@linkplain Launch#timer timer}. */
  default boolean timesLaunches() {
    return false;
  }

  /**
   * Whether the system may stop a launch that takes some seconds, as it does to keep a display
   * alive.
   */
  default boolean stopsLongLaunches() {
    return false;
  }

  /** Memory for one-dimensional arrays of these lengths, end to end, with any contents. */
  Storage allocate(ElementType type, int[] lengths);

  /** Shared virtual memory of less than 2 GiB, with any contents, if the device has such. */
  Storage allocateShared(ElementType type, int length);

  /** Memory that stands for these Java arrays, end to end. The caller still copies them. */
  Storage allocateFor(ElementType type, List<Object> leaves);

  /** Zeroed host memory that is fast to copy, in native order. */
  ByteBuffer allocatePinned(int bytes);

  /** Host memory of at least that size for the copies of a queue, with any contents. */
  ByteBuffer takeChunk(int bytes);

  /** Takes a chunk back, when no copy uses it any more. */
  void giveBack(ByteBuffer chunk);

  /** Whether the device is known to have stopped for good. */
  default boolean isLost() {
    return false;
  }

  BackendQueue newQueue(boolean profiling);

  /** The queue for copies of Java arrays that should not wait behind kernels. */
  BackendQueue copyQueue();

  Images images();

  /** Its OpenCL side. A back end without one throws, and says that it cannot do the given thing. */
  OpenClC openClC(String feature);

  /** Builds what a launch needs and checks it against the device, but runs nothing. */
  Work prepare(Launch launch);

  /**
   * Runs items that have only indexes and never meet at an element, on the host's own arrays. It is
   * for a back end that {@linkplain #sharesHostMemory shares the host's memory}.
   *
   * @param memo for its own use, and the same at each launch of a kernel
   * @param result takes that of a reduction
   */
  default Command runInPlace(
      Launch.Body body,
      Range range,
      Object[] arguments,
      AtomicBoolean memo,
      Consumer<Object> result) {
    throw new UnsupportedOperationException(capabilities().name() + " has memory of its own");
  }

  /** The most items that a group of a variant can have. It may have to be built for that. */
  default int largestGroup(KernelBuild build) {
    return capabilities().maxGroupSize();
  }
}
