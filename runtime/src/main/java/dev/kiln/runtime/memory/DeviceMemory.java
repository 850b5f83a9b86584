package dev.kiln.runtime.memory;

import dev.kiln.Device;
import dev.kiln.DeviceMemoryException;
import dev.kiln.KilnException;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Garbage;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.baseline.Baselines;
import dev.kiln.runtime.baseline.Changes;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Copy;
import dev.kiln.runtime.order.Scheduler;
import dev.kiln.runtime.order.Use;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Allocates one device's memory, and copies Java arrays to and from it. */
public final class DeviceMemory {
  /** From this size on, reusing a buffer is worth asking the driver what has finished. */
  private static final long LARGE = 1 << 20;

  final MappingBuffers mappingBuffers;

  private final Device device;
  private final Backend backend;
  private final Scheduler scheduler;
  private final Baselines baselines;

  public DeviceMemory(Device device, Backend backend, Scheduler scheduler) {
    this.device = device;
    this.backend = backend;
    this.scheduler = scheduler;
    mappingBuffers = new MappingBuffers(backend);
    baselines = new Baselines(backend);
  }

  public Device device() {
    return device;
  }

  public Backend backend() {
    return backend;
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Baselines baselines() {
    return baselines;
  }

  /** New memory for leaves of these lengths. The caller holds it. */
  Allocation allocate(ElementType type, int[] lengths) {
    return obtain(type, Arrays.stream(lengths).sum(), () -> backend.allocate(type, lengths));
  }

  /** New shared virtual memory. The caller holds it. */
  Allocation allocateShared(ElementType type, int length) {
    if (!device.supportsSharedMemory()) {
      throw new KilnException(device.name() + " has no shared virtual memory");
    }
    return obtain(type, length, () -> backend.allocateShared(type, length));
  }

  /** Memory that stands for Java arrays. The caller holds it, and copies them. */
  public Allocation allocateFor(ElementType type, Packing packing) {
    return obtain(type, packing.count(), () -> backend.allocateFor(type, packing.leaves()));
  }

  /** Copies Java arrays in, and waits. */
  void upload(Allocation target, List<Run.Piece> pieces, Use.Mode mode) {
    List<Run> runs = Run.join(pieces);
    copyNow(
        "upload",
        bytes(target, runs),
        uses(target, runs, mode),
        queue ->
            (mayOverlap(target, runs)
                    ? Run.join(pieces.stream().map(DeviceMemory::clone).toList())
                    : runs)
                .forEach(run -> queue.write(target.storage(), run)));
    copied(target, pieces);
  }

  /** Copies to Java arrays. If a fault spoilt any of the elements, it throws that instead. */
  void download(Allocation source, List<Run.Piece> pieces) {
    List<Run> runs = Run.join(pieces);
    BackendQueue queue = backend.copyQueue();
    scheduler.runHere(
        "download",
        bytes(source, runs),
        uses(source, runs, Use.Mode.READ),
        () -> queue.guard(() -> read(queue, source, runs)));
  }

  private void read(BackendQueue queue, Allocation source, List<Run> runs) {
    if (mayOverlap(source, runs)) {
      List<Run.Piece> pieces = runs.stream().flatMap(run -> run.pieces().stream()).toList();
      List<Run.Piece> clones = pieces.stream().map(DeviceMemory::clone).toList();
      Run.join(clones).forEach(run -> queue.read(source.storage(), run));
      for (int i = 0; i < pieces.size(); i++) {
        Run.Piece to = pieces.get(i);
        System.arraycopy(clones.get(i).array(), 0, to.array(), to.index(), to.length());
      }
      return;
    }
    for (Run run : runs) {
      queue.read(source.storage(), run);
      copied(source, run.pieces());
    }
  }

  /**
   * Memory in place may be the very Java arrays, and a copy could overwrite what it has yet to
   * read.
   */
  private static boolean mayOverlap(Allocation memory, List<Run> runs) {
    Storage storage = memory.storage();
    return storage.isInPlace()
        && runs.stream()
            .flatMap(run -> run.pieces().stream())
            .anyMatch(
                piece ->
                    piece.length() > 0
                        && !storage.inPlace(piece.position(), piece.length()).equals(List.of(piece))
                        && Residency.holds(piece.array()));
  }

  private static Run.Piece clone(Run.Piece piece) {
    return new Run.Piece(piece.copy(), piece.position());
  }

  /** Notes a copy between Java arrays and memory, which may be where those very arrays are kept. */
  public static void copied(Allocation allocation, List<Run.Piece> pieces) {
    Changes changes = allocation.changes();
    if (changes != null) {
      changes.copied(pieces);
    }
  }

  /**
   * Starts commands on the queue for copies, once the work that conflicts with them is done, and
   * waits.
   */
  public void copyNow(String name, long bytes, List<Use> uses, Consumer<BackendQueue> commands) {
    BackendQueue queue = backend.copyQueue();
    scheduler.runHere(name, bytes, uses, () -> queue.complete(() -> commands.accept(queue)));
  }

  /** Fills a new allocation, which is released if that fails. */
  Allocation filled(Allocation fresh, Packing packing) {
    try {
      upload(fresh, packing.pieces(), Use.Mode.PUSH);
      return fresh;
    } catch (RuntimeException | Error e) {
      fresh.release();
      throw e;
    }
  }

  /** The work of an asynchronous {@link #download} on a queue. */
  public Work downloading(BackendQueue queue, Allocation source, List<Run.Piece> pieces) {
    List<Run> runs = Run.join(pieces);
    Work work =
        after -> {
          Command first = queue.marker(after);
          read(queue, source, runs);
          return queue.marker(List.of()).since(first);
        };
    List<Object> targets = pieces.stream().map(Run.Piece::array).toList();
    return new Copy("download", bytes(source, runs), !backend.runsInJava(), targets, work);
  }

  static long bytes(Allocation allocation, List<Run> runs) {
    return Run.bytes(runs, allocation.storage().type());
  }

  static List<Use> uses(Allocation allocation, List<Run> runs, Use.Mode mode) {
    return runs.stream().map(run -> new Use(allocation, run.from(), run.to(), mode)).toList();
  }

  /** New memory from a source that may run out of it. The caller holds it. */
  public Allocation obtain(ElementType type, int count, Supplier<Storage> source) {
    long bytes = (long) count * type.size();
    if (backend.runsInJava()) {
      return new Allocation(source.get());
    }
    if (bytes > device.maxAllocation()) {
      throw new DeviceMemoryException(
          "An array of %s bytes is larger than the %s that %s allows"
              .formatted(bytes, device.maxAllocation(), device.name()));
    }
    if (bytes >= LARGE) {
      scheduler.settleDone();
    }
    for (int attempt = 0; ; attempt++) {
      try {
        return new Allocation(source.get());
      } catch (DeviceMemoryException e) {
        if (attempt > Garbage.RETRIES) {
          throw e;
        } else if (attempt == 0) {
          scheduler.settleAll();
          baselines.moveToHost();
        } else {
          Garbage.reclaim(attempt - 1);
        }
      }
    }
  }
}
