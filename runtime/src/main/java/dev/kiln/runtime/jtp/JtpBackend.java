package dev.kiln.runtime.jtp;

import dev.kiln.Device;
import dev.kiln.DeviceMemoryException;
import dev.kiln.KilnException;
import dev.kiln.Platform;
import dev.kiln.Range;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Capabilities;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Images;
import dev.kiln.runtime.backend.KilnPlatform;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.backend.Workers;
import dev.kiln.runtime.layout.ElementType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The Java thread pool as a device. */
public class JtpBackend implements Backend {
  /** As on most GPUs. A kernel with barriers may take a thread for each item of a group. */
  static final int MAX_GROUP = 1024;

  private static final Platform JAVA =
      new KilnPlatform(
          "Java", System.getProperty("java.vendor"), "Java " + Runtime.version(), List.of());

  private final long heap = Runtime.getRuntime().maxMemory();
  private final BackendQueue queue = new JtpQueue();
  private final Capabilities capabilities;

  public JtpBackend() {
    this("Java thread pool");
  }

  /** For a device that has this one's memory, but runs kernels in its own way. */
  protected JtpBackend(String name) {
    capabilities =
        new Capabilities(
            name,
            Device.Type.JTP,
            JAVA.vendor(),
            JAVA.version(),
            JAVA,
            JAVA.version(),
            Workers.CORES,
            MAX_GROUP,
            heap,
            heap,
            heap,
            heap,
            true,
            true,
            true,
            List.of());
  }

  @Override
  public Capabilities capabilities() {
    return capabilities;
  }

  @Override
  public boolean sharesHostMemory() {
    return true;
  }

  @Override
  public boolean runsInJava() {
    return true;
  }

  @Override
  public Storage allocate(ElementType type, int[] lengths) {
    return new JtpStorage(type, newArrays(type, lengths));
  }

  private List<Object> newArrays(ElementType type, int[] lengths) {
    var leaves = new ArrayList<Object>();
    try {
      for (int length : lengths) {
        leaves.add(Array.newInstance(type.javaType(), length));
      }
    } catch (OutOfMemoryError e) {
      leaves.clear();
      throw noRoom(Arrays.stream(lengths).asLongStream().sum() * type.size());
    }
    return leaves;
  }

  @Override
  public Storage allocateShared(ElementType type, int length) {
    return allocate(type, new int[] {length});
  }

  @Override
  public Storage allocateFor(ElementType type, List<Object> leaves) {
    return new JtpStorage(type, leaves, true);
  }

  @Override
  public ByteBuffer allocatePinned(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  @Override
  public ByteBuffer takeChunk(int bytes) {
    return ByteBuffer.allocate(bytes);
  }

  @Override
  public void giveBack(ByteBuffer chunk) {}

  @Override
  public BackendQueue newQueue(boolean profiling) {
    return queue;
  }

  @Override
  public BackendQueue copyQueue() {
    return queue;
  }

  @Override
  public Images images() {
    return new JtpImages(this);
  }

  @Override
  public OpenClC openClC(String feature) {
    throw new KilnException(
        capabilities.name()
            + " (JTP) cannot "
            + feature
            + ". Use an OpenCL device, as from Device.select(\"opencl\").");
  }

  @Override
  public Work prepare(Launch launch) {
    return new JtpLaunch(launch, sharesHostMemory());
  }

  @Override
  public Command runInPlace(
      Launch.Body body,
      Range range,
      Object[] arguments,
      AtomicBoolean memo,
      Consumer<Object> result) {
    return JtpLaunch.runInPlace(body, range, arguments, memo, result);
  }

  private DeviceMemoryException noRoom(long bytes) {
    return new DeviceMemoryException(
        "The Java heap of " + heap + " bytes has no room for an array of " + bytes + " bytes");
  }
}
