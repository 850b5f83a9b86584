package dev.kiln.runtime.baseline;

import dev.kiln.DeviceMemoryException;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.Run;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes the baselines of one device, and sees to it that they take no room from its arrays. */
public final class Baselines {
  /** Up to this size, a copy on the heap costs less than one more command to the device. */
  static final int MOST_HEAP_BYTES = 64 << 10;

  /** Other programs may hold some of the device's memory, and a driver tells of that too late. */
  private static final int SHARE_OF_DEVICE = 4;

  private final Backend backend;
  private final SpareArrays spare = new SpareArrays();
  private final Map<Snapshot, Long> onDevice = new ConcurrentHashMap<>();
  private final AtomicLong bytesOnDevice = new AtomicLong();

  public Baselines(Backend backend) {
    this.backend = backend;
  }

  /** For memory that these whole arrays fill, in order. The caller must release it. */
  public Baseline create(Storage storage, List<Run.Piece> arrays) {
    return suitsHeap(storage)
        ? new HeapBaseline(storage, spare)
        : new ChecksumBaseline(storage, arrays, snapshot(storage));
  }

  /** For the memory of one launch. The caller must release it. */
  public LaunchBaseline forLaunch(Storage storage) {
    return suitsHeap(storage)
        ? new HeapBaseline(storage, spare)
        : new MaskBaseline(storage, snapshot(storage));
  }

  private boolean suitsHeap(Storage storage) {
    return (long) storage.count() * storage.type().size() <= MOST_HEAP_BYTES
        || backend.runsInJava()
        || !storage.type().javaType().isPrimitive();
  }

  private Snapshot snapshot(Storage storage) {
    long bytes = (long) storage.count() * storage.type().size();
    Storage room = room(storage, bytes);
    var snapshot =
        new Snapshot(
            backend.copyQueue(),
            storage,
            room,
            gone -> bytesOnDevice.addAndGet(-onDevice.remove(gone)));
    if (room != null) {
      bytesOnDevice.addAndGet(bytes);
      onDevice.put(snapshot, bytes);
    }
    return snapshot;
  }

  /** Frees the device memory that baselines hold. */
  public void moveToHost() {
    onDevice.keySet().forEach(Snapshot::moveToHost);
  }

  private @Nullable Storage room(Storage original, long bytes) {
    try {
      return bytesOnDevice.get() + bytes > backend.capabilities().globalMemory() / SHARE_OF_DEVICE
          ? null
          : backend.allocate(original.type(), new int[] {original.count()});
    } catch (DeviceMemoryException full) {
      return null;
    }
  }
}
