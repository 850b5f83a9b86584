package dev.kiln.runtime.launch;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.baseline.LaunchBaseline;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.memory.DeviceMemory;
import dev.kiln.runtime.memory.Packing;
import dev.kiln.runtime.memory.Residency;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Operation;
import dev.kiln.runtime.order.ScheduledQueue;
import dev.kiln.runtime.order.Scheduler;
import dev.kiln.runtime.order.Use;
import dev.kiln.runtime.profile.Profiler;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A buffer that holds, for one launch, Java arrays that share memory. Most of their leaves come
 * from the host and go back there. One that is resident comes from its own buffer instead, because
 * a kernel reaches all the rows of an array through one pointer.
 */
final class TemporaryCopy {
  private final Allocation allocation;
  private final Packing packing;
  private final Map<Object, View> resident;

  /** Whether the buffer is the Java arrays themselves. */
  private final boolean inPlace;

  private boolean writesInPlace;

  /** The resident leaves as they were gathered, so that only changes go back to them. */
  private @Nullable Allocation gathered;

  private final List<Run.Piece> uploads = new ArrayList<>(0);
  private final List<Run.Piece> downloads = new ArrayList<>(0);
  private final Set<Run.Piece> gathers;
  private final Set<Run.Piece> scatters;

  /** Null if the kernel surely writes every element that comes back. */
  private @Nullable LaunchBaseline baseline;

  /** Lets go of the resident leaves that it writes. */
  private Runnable letGo = () -> {};

  TemporaryCopy(
      Allocation allocation, Packing packing, Map<Object, View> resident, boolean inPlace) {
    this.inPlace = inPlace;
    this.allocation = allocation;
    this.packing = packing;
    this.resident = resident;
    gathers = resident.isEmpty() ? Set.of() : new LinkedHashSet<>();
    scatters = resident.isEmpty() ? Set.of() : new LinkedHashSet<>();
  }

  View view(HostArray host) {
    return new View(allocation, packing.place(host));
  }

  boolean hasResident() {
    return !resident.isEmpty();
  }

  /** Whether it holds a second copy of elements of a view. */
  boolean duplicates(View view) {
    return resident.values().stream().anyMatch(view::overlaps);
  }

  /** Makes it copy back only what the kernel changes, since another thread may write the rest. */
  void mergeOnReturn(DeviceMemory memory) {
    if (!inPlace && baseline == null && !downloads.isEmpty()) {
      baseline = memory.baselines().forLaunch(allocation.storage());
    }
    if (!inPlace && gathered == null && !scatters.isEmpty()) {
      gathered = memory.allocateFor(allocation.storage().type(), packing);
    }
  }

  void close() {
    if (baseline != null) {
      baseline.release();
    }
    if (gathered != null) {
      gathered.release();
    }
  }

  /** Starts to copy resident leaves in. Those that it writes stay resident until {@link #end}. */
  void gather(Residency residency, Scheduler scheduler, ScheduledQueue queue) {
    if (!scatters.isEmpty()) {
      var places = new IdentityHashMap<Object, View>();
      scatters.forEach(piece -> places.put(piece.array(), home(piece)));
      letGo = residency.hold(places);
    }
    exchange(scheduler, queue, true);
  }

  /** Brings back the leaves whose scopes other threads have closed during the launch. */
  void end() {
    letGo.run();
  }

  /** Plans the copies of one of its arrays. */
  void plan(HostArray host, boolean in, boolean out) {
    if (inPlace && resident.isEmpty()) {
      writesInPlace |= out && packing.count() > 0; // An empty array stands in for a null one.
      return;
    }
    for (Object leaf : host.leaves()) {
      var piece = new Run.Piece(leaf, packing.position(leaf));
      boolean onDevice = resident.containsKey(leaf);
      if (in && piece.length() > 0) {
        (onDevice ? gathers : uploads).add(piece);
      }
      if (out && piece.length() > 0) {
        (onDevice ? scatters : downloads).add(piece);
      }
    }
  }

  /** The leaves of an array that are not resident. */
  List<Object> hostLeaves(HostArray host) {
    return host.leaves().stream().filter(leaf -> !resident.containsKey(leaf)).toList();
  }

  boolean writesHost() {
    return writesInPlace || !downloads.isEmpty();
  }

  /** Nothing else knows the buffer yet, so these copies need no ordering beyond their queue's. */
  void upload(BackendQueue backendQueue, Profiler profiler, String kernel) {
    LaunchBaseline own = baseline;
    Consumer<List<Run>> move =
        own != null
            ? runs -> own.upload(backendQueue, runs)
            : runs -> runs.forEach(run -> backendQueue.write(allocation.storage(), run));
    copy(uploads, "upload", backendQueue, profiler, kernel, move);
  }

  void download(Residency residency, BackendQueue backendQueue, Profiler profiler, String kernel) {
    if (downloads.isEmpty()) {
      return;
    }
    LaunchBaseline own = baseline;
    Consumer<List<Run>> move =
        own != null
            ? runs -> own.downloadChanges(backendQueue, runs)
            : runs -> runs.forEach(run -> backendQueue.read(allocation.storage(), run));
    residency.copyBack(
        downloads.stream().map(Run.Piece::array).toList(),
        () -> copy(downloads, "download", backendQueue, profiler, kernel, move));
  }

  private void copy(
      List<Run.Piece> pieces,
      String name,
      BackendQueue backendQueue,
      Profiler profiler,
      String kernel,
      Consumer<List<Run>> move) {
    if (pieces.isEmpty()) {
      return;
    }
    List<Run> runs = Run.join(pieces);
    if (profiler.isOn()) {
      long bytes = Run.bytes(runs, allocation.storage().type());
      profiler.copyFor(kernel, name, bytes, backendQueue, () -> move.accept(runs));
    } else {
      move.accept(runs);
    }
  }

  /** Starts to copy resident leaves in, or written ones back out. Null means there are none. */
  @Nullable Operation exchange(Scheduler scheduler, ScheduledQueue queue, boolean in) {
    Set<Run.Piece> pieces = in ? gathers : scatters;
    if (pieces.isEmpty()) {
      return null;
    }
    var uses = new ArrayList<Use>();
    uses.add(new Use(allocation, 0, packing.count(), in ? Use.Mode.UPDATE : Use.Mode.READ));
    if (gathered != null) {
      uses.add(new Use(gathered, 0, packing.count(), in ? Use.Mode.UPDATE : Use.Mode.READ));
    }
    Use.Mode out = gathered == null ? Use.Mode.OVERWRITE : Use.Mode.UPDATE;
    pieces.forEach(piece -> uses.add(home(piece).use(in ? Use.Mode.READ : out)));
    return scheduler.start(
        queue,
        uses,
        after -> {
          Command last = Command.Done.NOTHING;
          for (Run.Piece piece : inPlace ? Set.<Run.Piece>of() : pieces) {
            last = copy(queue.backend(), piece, in, after);
          }
          return last;
        });
  }

  private Command copy(
      BackendQueue backendQueue, Run.Piece piece, boolean in, List<Command> after) {
    View home = home(piece);
    int there = home.placement().start();
    int here = piece.position();
    Storage own = allocation.storage();
    int count = piece.length();
    if (in) {
      Command first = backendQueue.copy(home.storage(), there, own, here, count, after);
      return gathered == null
          ? first
          : backendQueue.copy(own, here, gathered.storage(), here, count, List.of());
    }
    return gathered == null
        ? backendQueue.copy(own, here, home.storage(), there, count, after)
        : backendQueue.copyChanged(
            own, gathered.storage(), here, home.storage(), there, count, after);
  }

  private View home(Run.Piece piece) {
    return Objects.requireNonNull(resident.get(piece.array()));
  }
}
