package dev.kiln;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Something that runs kernels: an OpenCL device, or the Java thread pool (JTP). Devices are shared
 * and need no closing.
 *
 * <p>Where a method takes an array, it has one to three dimensions, and its elements are
 * primitives, enums or records of these.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface Device {
  /** What kind of hardware a device is. */
  enum Type {
    /** An OpenCL GPU. */
    GPU,
    /** An OpenCL device that is neither a GPU nor a CPU. */
    ACCELERATOR,
    /** A CPU, through OpenCL. */
    CPU,
    /** Java threads that call the kernel's own method. */
    JTP
  }

  /**
   * A GPU if there is one, then another OpenCL device, then JTP. If the property {@code
   * kiln.device} or the variable {@code KILN_DEVICE} is set, it is passed to {@link #select}.
   */
  static Device best() {
    return KilnProvider.get().best();
  }

  /** The Java thread pool. It needs no OpenCL library. */
  static Device jtp() {
    return KilnProvider.get().jtp();
  }

  /** Every device, best first. JTP is the last. */
  static List<Device> all() {
    return KilnProvider.get().all();
  }

  /**
   * The device that a selector names: {@code gpu}, {@code cpu}, {@code opencl}, {@code jtp} or part
   * of a name, in any case. A suffix, as in {@code gpu:1}, counts the matches from 0. The selector
   * {@code check} names the race checker, a slow device of the type JTP that is not in {@link
   * #all}. Its launches throw a {@link KilnException} if two work-items race.
   *
   * @throws KilnException if there is no such device
   */
  static Device select(String selector) {
    return KilnProvider.get().select(selector);
  }

  /**
   * The best device that passes a test.
   *
   * @throws KilnException if there is no such device
   */
  static Device select(Predicate<? super Device> test) {
    return KilnProvider.get().select(test);
  }

  /** The name that the driver gives it. */
  String name();

  /** The kind of hardware. */
  Type type();

  /** Its maker. */
  String vendor();

  /** The version of OpenCL that it implements, as its driver words it; for JTP, that of Java. */
  String version();

  /** The platform that it belongs to. */
  Platform platform();

  /** The name and version of the driver. */
  String driver();

  /** The number of cores or multiprocessors. */
  int computeUnits();

  /** The most work-items in a group. A kernel's own limit can be lower. */
  int maxGroupSize();

  /** The bytes of memory for arrays. */
  long globalMemory();

  /** The bytes of the largest array. */
  long maxAllocation();

  /** The bytes of {@link Local} memory for each group. */
  long localMemory();

  /** The bytes of {@linkplain Buffer.Kind#CONSTANT constant} memory for each launch. */
  long constantMemory();

  /**
   * Whether it has {@code double} in hardware. If not, Kiln emulates it for compiled kernels, and
   * hand-written OpenCL C cannot use it.
   */
  boolean supportsDouble();

  /** Whether the products of {@linkplain dev.kiln.math.Tile tiles} run on tensor cores here. */
  boolean hasTensorCores();

  /** Whether kernels may use images. */
  boolean supportsImages();

  /** Whether it has {@linkplain #allocateShared shared virtual memory}. */
  boolean supportsSharedMemory();

  /** The names of its OpenCL extensions. JTP has none. */
  List<String> extensions();

  /**
   * Its {@code cl_device_id}, by which other OpenCL libraries know it. Asking does not open the
   * device.
   *
   * @throws KilnException on JTP
   * @see CommandQueue#openNative
   */
  long handle();

  /**
   * Starts a parallel loop over the indexes from {@code from} up to {@code to}. It stands where
   * {@code IntStream.range(from, to).parallel()} would: {@code device.range(0, n).forEach(i -> y[i]
   * += a * x[i])}.
   */
  default IntChain range(int from, int to) {
    return new IntChain(Chain.over(this, from, to));
  }

  /** Starts a parallel loop over a grid. Neighbours in x should touch neighbouring memory. */
  default Chain2D range(int fromX, int toX, int fromY, int toY) {
    return new Chain2D(Chain.over(this, fromX, toX, fromY, toY));
  }

  /** Starts a parallel loop over a volume. */
  default Chain3D range(int fromX, int toX, int fromY, int toY, int fromZ, int toZ) {
    return new Chain3D(Chain.over(this, fromX, toX, fromY, toY, fromZ, toZ));
  }

  /** The queue that launchers use unless they are given another. */
  CommandQueue queue();

  /** Makes a queue, whose work can overlap that of other queues. */
  CommandQueue newQueue(CommandQueue.Option... options);

  /** Makes an event that the program completes, to hold work back until then. */
  UserEvent newUserEvent();

  /** Copies an array to new device memory. Rows that it holds twice stay shared. */
  <A> DeviceArray<A> upload(A array);

  /**
   * Allocates an array of zeros, or of nulls, without a copy from the host: {@code
   * allocate(float[].class, n)}.
   *
   * @param lengths one for each dimension of the type
   */
  <A> DeviceArray<A> allocate(Class<A> arrayType, int... lengths);

  /**
   * Allocates a one-dimensional array of zeros in shared virtual memory. Kernels use it like any
   * device array, and the host works on the same memory through {@link DeviceArray#map}. It holds
   * numbers, and less than 2 GiB of them.
   *
   * @throws KilnException if the device has no such memory
   */
  <A> DeviceArray<A> allocateShared(Class<A> arrayType, int length);

  /**
   * Allocates zeroed host memory that the device copies at the full speed of its bus. The buffer is
   * direct and in native byte order. Like any direct buffer, it is freed when it and its views are
   * unreachable.
   *
   * @see CommandQueue#uploadAsync
   */
  ByteBuffer allocatePinned(int bytes);

  /** Copies an array to the device, where it stays until the scope is closed. */
  Kept keep(Object array);

  /** Keeps two arrays. With varargs, Java would take a {@code float[][]} for a list of arrays. */
  default Kept keep(Object first, Object second) {
    return keep(new Object[] {first, second});
  }

  /** Keeps three arrays. */
  default Kept keep(Object first, Object second, Object third) {
    return keep(new Object[] {first, second, third});
  }

  /** Keeps four arrays or more. */
  default Kept keep(Object first, Object second, Object third, Object fourth, Object... more) {
    return keep(new Object[] {first, second, third, fourth, more});
  }

  /**
   * The device's copy of an array, if a scope keeps it here: what a launch would use in its place.
   *
   * @throws IllegalStateException if another device keeps it
   * @see Kept#view
   */
  <A> Optional<DeviceArray<A>> kept(A array);

  /**
   * If a scope keeps an array here, opens one more, so that its {@linkplain Kept#view view} lasts
   * whatever other threads close. It copies nothing, unless it is the last to be closed.
   *
   * @throws IllegalStateException if another device keeps the array
   */
  Optional<Kept> hold(Object array);

  /**
   * The recording that the calling thread is {@linkplain CommandQueue#record making} on a queue of
   * this device. A library that reuses scratch memory must give a recording its own.
   */
  Optional<Recording> recording();

  /** The calling thread's latest launch on this device, blocking or not. */
  Optional<Event> lastLaunch();

  /**
   * Allocates an image of zeros.
   *
   * @throws KilnException if the device has no images, or none of that format
   * @see BufferedImages
   */
  default Image2D newImage(Image2D.Format format, int width, int height) {
    return KilnProvider.get().newImage(this, format, width, height);
  }

  /**
   * Builds OpenCL C that is known only at run time. For other code, see {@link Kernel#source}.
   *
   * @param options for the compiler, such as {@code -DWIDTH=16}; values and folders may hold spaces
   * @throws OpenClException if it does not build; the message holds the compiler's log
   * @throws KilnException on JTP
   */
  default Program compile(String source, String... options) {
    return compile(Collections.singletonList(source), options);
  }

  /** Builds several sources as one, in order. The log calls them "source1" and so on. */
  default Program compile(List<String> sources, String... options) {
    return KilnProvider.get().compile(this, sources, options);
  }

  /**
   * Loads what {@link Program#binary} gave. A binary is code, so load only those that you trust.
   *
   * @throws KilnException if it is damaged, or for another device or version of the driver
   */
  default Program loadProgram(byte[] binary) {
    return KilnProvider.get().load(this, binary);
  }
}
