package dev.kiln.runtime.device;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.DeviceMemoryException;
import dev.kiln.Event;
import dev.kiln.Kept;
import dev.kiln.Platform;
import dev.kiln.Recording;
import dev.kiln.UserEvent;
import dev.kiln.compiler.tile.MatrixUnit;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Capabilities;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.memory.ArrayHandle;
import dev.kiln.runtime.memory.DeviceMemory;
import dev.kiln.runtime.memory.KeptScope;
import dev.kiln.runtime.memory.Residency;
import dev.kiln.runtime.memory.Tables;
import dev.kiln.runtime.order.Recorder;
import dev.kiln.runtime.order.Scheduler;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Device}: a back end, and the state that all back ends need. */
public final class KilnDevice implements Device {
  // The state is each device's own, so it cannot be static.
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<Event> lastLaunch = new ThreadLocal<>();

  private final Capabilities capabilities;
  private final DeviceMemory memory;
  private final Residency residency;
  private final Tables tables;
  private final boolean alwaysChecks = Settings.flag("kiln.checked", false);
  private volatile @Nullable KilnQueue queue;
  private final AtomicReference<@Nullable DeviceArray<int[]>> printLog = new AtomicReference<>();

  KilnDevice(Backend backend) {
    capabilities = backend.capabilities();
    memory =
        new DeviceMemory(this, backend, new Scheduler(capabilities.name(), backend.runsInJava()));
    residency = new Residency(memory);
    tables = new Tables(memory);
  }

  /** The implementation behind a user's device. */
  public static KilnDevice of(Device device) {
    if (device instanceof KilnDevice own) {
      return own;
    }
    throw new IllegalArgumentException(device + " is not a device of Kiln's");
  }

  public DeviceMemory memory() {
    return memory;
  }

  public Residency residency() {
    return residency;
  }

  public Tables tables() {
    return tables;
  }

  /** Where kernels leave what they print. */
  public DeviceArray<int[]> printLog() {
    synchronized (printLog) {
      DeviceArray<int[]> log = printLog.get();
      if (log == null) {
        log = upload(new int[(int) Settings.number("kiln.print.mebibytes", 16, 1, 1024) << 18]);
        printLog.set(log);
      }
      return log;
    }
  }

  /** Whether launches must run the variant with every check. */
  public boolean alwaysChecks() {
    return alwaysChecks;
  }

  /** Notes the calling thread's latest launch. */
  public void launched(Event launch) {
    lastLaunch.set(launch);
  }

  @Override
  public String name() {
    return capabilities.name();
  }

  @Override
  public Type type() {
    return capabilities.type();
  }

  @Override
  public String vendor() {
    return capabilities.vendor();
  }

  @Override
  public String version() {
    return capabilities.version();
  }

  @Override
  public Platform platform() {
    return capabilities.platform();
  }

  @Override
  public String driver() {
    return capabilities.driver();
  }

  @Override
  public int computeUnits() {
    return capabilities.computeUnits();
  }

  @Override
  public int maxGroupSize() {
    return capabilities.maxGroupSize();
  }

  @Override
  public long globalMemory() {
    return capabilities.globalMemory();
  }

  @Override
  public long maxAllocation() {
    return capabilities.maxAllocation();
  }

  @Override
  public long localMemory() {
    return capabilities.localMemory();
  }

  @Override
  public long constantMemory() {
    return capabilities.constantMemory();
  }

  @Override
  public boolean supportsDouble() {
    return capabilities.doubles();
  }

  @Override
  public boolean hasTensorCores() {
    return memory().backend().matrixUnit().kind() != MatrixUnit.Kind.PLAIN;
  }

  @Override
  public boolean supportsImages() {
    return capabilities.images();
  }

  @Override
  public boolean supportsSharedMemory() {
    return capabilities.sharedMemory();
  }

  @Override
  public long handle() {
    return memory().backend().openClC(OpenClC.LENDING).device();
  }

  @Override
  public List<String> extensions() {
    return capabilities.extensions();
  }

  @Override
  public KilnQueue queue() {
    KilnQueue own = queue;
    if (own == null) {
      synchronized (this) {
        own = queue;
        if (own == null) {
          own = new KilnQueue(this, List.of(), false);
          queue = own;
        }
      }
    }
    return own;
  }

  @Override
  public CommandQueue newQueue(CommandQueue.Option... options) {
    return new KilnQueue(this, List.of(options), true);
  }

  @Override
  public UserEvent newUserEvent() {
    return memory.scheduler().newUserEvent();
  }

  @Override
  public <A> DeviceArray<A> upload(A array) {
    return ArrayHandle.copyOf(memory, array, null);
  }

  @Override
  public <A> DeviceArray<A> allocate(Class<A> arrayType, int... lengths) {
    return ArrayHandle.blank(memory, queue().scheduled(), arrayType, lengths.clone());
  }

  @Override
  public <A> DeviceArray<A> allocateShared(Class<A> arrayType, int length) {
    return ArrayHandle.shared(memory, queue().scheduled(), arrayType, length);
  }

  @Override
  public ByteBuffer allocatePinned(int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("The size " + bytes + " is negative");
    }
    try {
      return memory.backend().allocatePinned(bytes);
    } catch (OutOfMemoryError e) {
      // A device that does not stage gets a plain direct buffer.
      var full =
          new DeviceMemoryException(
              "The JVM has no direct memory left for a pinned buffer of "
                  + bytes
                  + " bytes. -XX:MaxDirectMemorySize sets its limit.");
      full.initCause(e);
      throw full;
    }
  }

  @Override
  public Kept keep(Object array) {
    Recorder.refuse("keep()");
    return KeptScope.open(memory, residency, array);
  }

  @Override
  public <A> Optional<DeviceArray<A>> kept(A array) {
    return KeptScope.find(memory, residency, array);
  }

  @Override
  public Optional<Kept> hold(Object array) {
    return KeptScope.hold(memory, residency, array);
  }

  @Override
  public Optional<Recording> recording() {
    return Optional.ofNullable(Recorder.current())
        .filter(recorder -> recorder.isFor(memory.scheduler()))
        .map(Recorder::recording);
  }

  @Override
  public Optional<Event> lastLaunch() {
    return Optional.ofNullable(lastLaunch.get());
  }

  @Override
  public String toString() {
    return name() + " (" + type() + ", " + driver() + ")";
  }
}
