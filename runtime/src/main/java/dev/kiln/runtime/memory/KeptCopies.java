package dev.kiln.runtime.memory;

import dev.kiln.DeviceLostException;
import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.baseline.Baseline.Purpose;
import dev.kiln.runtime.baseline.Changes;
import dev.kiln.runtime.baseline.Changes.Mark;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Attempts;
import dev.kiln.runtime.order.Use;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The copies between some whole kept arrays and the allocation that they lie in. */
record KeptCopies(DeviceMemory memory, Allocation allocation, List<Run.Piece> arrays) {

  /** One for each allocation that these leaves lie in, leaving out those without a view. */
  static List<KeptCopies> of(
      DeviceMemory memory, List<Object> leaves, Function<Object, @Nullable View> views) {
    Map<Allocation, KeptCopies> all = new LinkedHashMap<>();
    for (Object leaf : leaves) {
      View view = views.apply(leaf);
      if (view != null) {
        all.computeIfAbsent(
                view.allocation(), own -> new KeptCopies(memory, own, new ArrayList<>()))
            .arrays
            .add(view.piece(leaf));
      }
    }
    return List.copyOf(all.values());
  }

  /**
   * Runs a write to some Java arrays, and sends it to the device before any work can come between.
   */
  static void writeThrough(DeviceMemory memory, List<KeptCopies> all, Runnable write) {
    var uses = new ArrayList<Use>();
    all.forEach(
        own ->
            uses.addAll(DeviceMemory.uses(own.allocation, Run.join(own.arrays), Use.Mode.UPDATE)));
    memory.copyNow(
        "upload",
        all.stream()
            .mapToLong(own -> DeviceMemory.bytes(own.allocation, Run.join(own.arrays)))
            .sum(),
        uses,
        queue -> {
          write.run();
          all.forEach(own -> own.mergeBothWays(queue));
        });
  }

  private void mergeBothWays(BackendQueue queue) {
    Changes changes = allocation.changes();
    if (changes != null) {
      changes.baseline().download(queue, Run.join(arrays), Purpose.PULL, false);
      changes.baseline().upload(queue, Run.join(arrays));
      changes.forgive(arrays);
    }
  }

  /** Whether no other array lies in the allocation. */
  boolean isWhole() {
    return arrays.stream().mapToLong(Run.Piece::length).sum() == allocation.storage().count();
  }

  /** A push that leaves the results of other threads, of which this one knows nothing. */
  void pushChanges() {
    Changes changes = allocation.changes();
    if (changes != null && isWritten() && changes.hasOtherWriter()) {
      writeThrough(memory, List.of(this), () -> {});
    } else {
      push();
    }
  }

  /** A user's push, which throws afterwards if it has come too late. */
  void pushInTurn() {
    var overtaken = new ArrayList<Run.Piece>();
    push(() -> overtaken.addAll(overtaken()));
    Changes changes = allocation.changes();
    if (changes != null) {
      changes.pushed();
    }
    reportOvertaken(overtaken);
  }

  void push() {
    push(() -> {});
  }

  /** The action runs once the copies of other threads are out of the way. */
  private void push(Runnable first) {
    Changes changes = allocation.changes();
    if (changes == null) {
      memory.upload(allocation, arrays, Use.Mode.PUSH);
      return;
    }
    List<Run> runs = Run.join(arrays);
    Runnable upload =
        () ->
            memory.copyNow(
                "upload",
                DeviceMemory.bytes(allocation, runs),
                DeviceMemory.uses(allocation, runs, Use.Mode.PUSH),
                queue -> {
                  first.run();
                  changes.mark(arrays, Mark.TORN);
                  changes.baseline().upload(queue, runs);
                });
    changes.clearAfter(arrays, upload);
  }

  /** Brings back what the device wrote, and throws a fault or a host write that it missed. */
  void pull() {
    pull(Purpose.PULL);
  }

  /** Nothing notes the writes to arrays that are in place, and there a pull only waits. */
  void pullIfWritten() {
    if (allocation.changes() == null || isWritten()) {
      pull();
    }
  }

  /** The first pushes. Nothing else knows their memory yet, and they share one wait. */
  static void arriveAll(DeviceMemory memory, List<KeptCopies> all) {
    var uses = new ArrayList<Use>();
    long bytes = 0;
    for (KeptCopies own : all) {
      Storage storage = own.allocation.storage();
      long size = (long) storage.count() * storage.type().size();
      own.allocation.watch(
          new Changes(memory.baselines().create(storage, own.arrays), own.arrays, size));
      uses.add(new Use(own.allocation, 0, storage.count(), Use.Mode.PUSH));
      bytes += size;
    }
    memory.copyNow(
        "upload",
        bytes,
        uses,
        queue ->
            all.forEach(
                own ->
                    Objects.requireNonNull(own.allocation.changes())
                        .baseline()
                        .upload(queue, Run.join(own.arrays))));
  }

  /** The last pulls. Arrays that were only read are checked while the rest are on the bus. */
  static void leaveAll(List<KeptCopies> all) {
    var pulls = new ArrayList<Runnable>();
    var checks = new ArrayList<Runnable>();
    for (KeptCopies own : all) {
      Changes changes = own.allocation.changes();
      if (changes == null || own.isWritten() || !own.overtaken().isEmpty()) {
        pulls.add(own::leave);
      } else {
        Supplier<List<Run.Piece>> missed =
            changes.baseline().startLooking(Run.join(own.marked(Mark.MISSED)));
        checks.add(() -> report(missed.get()));
      }
    }
    pulls.addAll(checks);
    Attempts.forEach(pulls, Runnable::run);
  }

  /** If the device is lost, what is left is marked as stale. */
  private void leave() {
    try {
      pull(Purpose.LEAVE);
    } catch (RuntimeException e) {
      if (!memory.backend().isLost() || !isWritten()) {
        throw e;
      }
      String device = memory.device().name();
      marked(Mark.WRITTEN).forEach(piece -> StaleArrays.mark(piece.array(), device));
      throw new DeviceLostException(
          device
              + " is lost with the only current copy of a kept array. The Java array is out of date.",
          e);
    }
  }

  /** Throws if the device may have missed a host write, and copies nothing. */
  void check() {
    List<Run.Piece> missed = missed();
    Changes changes = allocation.changes();
    if (changes != null && !missed.isEmpty()) {
      changes.forgive(missed);
    }
    report(missed);
  }

  private List<Run.Piece> missed() {
    Changes changes = allocation.changes();
    return changes == null
        ? List.of()
        : changes.baseline().hostWrites(Run.join(marked(Mark.MISSED)));
  }

  void checkIfDue() {
    Changes changes = allocation.changes();
    if (changes != null && changes.isCheckDue()) {
      check();
    }
  }

  /** Pushes the arrays that only the host has touched since their last copy. */
  void refresh() {
    Changes changes = allocation.changes();
    if (changes != null) {
      var idle = new ArrayList<>(arrays);
      idle.removeIf(array -> changes.has(array, Mark.WRITTEN) || changes.has(array, Mark.MISSED));
      if (!changes.baseline().hostWrites(Run.join(idle)).isEmpty()) {
        new KeptCopies(memory, allocation, idle).push();
      }
    }
  }

  boolean isWritten() {
    return !marked(Mark.WRITTEN).isEmpty();
  }

  private List<Run.Piece> marked(Mark mark) {
    Changes changes = allocation.changes();
    return changes == null ? List.of() : changes.having(arrays, mark);
  }

  private void pull(Purpose purpose) {
    Changes changes = allocation.changes();
    if (changes == null) {
      memory.download(allocation, arrays); // They are in place, so this only waits.
      return;
    }
    var missed = new ArrayList<Run.Piece>();
    var overtaken = new ArrayList<Run.Piece>();
    changes.clearAfter(
        arrays,
        () -> {
          var written = new ArrayList<Run.Piece>();
          var read = new ArrayList<Run.Piece>();
          for (Run.Piece array : arrays) {
            if (changes.has(array, Mark.WRITTEN)) {
              written.add(array);
            } else if (changes.has(array, Mark.MISSED)) {
              read.add(array);
            }
          }
          missed.addAll(changes.baseline().hostWrites(Run.join(read)));
          missed.addAll(written.isEmpty() ? List.of() : download(changes, written, purpose));
          missed.removeIf(element -> !changes.has(element, Mark.MISSED));
          overtaken.addAll(overtaken());
        });
    report(missed);
    reportOvertaken(overtaken);
  }

  private List<Run.Piece> overtaken() {
    Changes changes = allocation.changes();
    // The race checker knows which elements a kernel reads, and has judged already.
    return changes == null || memory.backend().runsInJava() ? List.of() : changes.overtaken(arrays);
  }

  private static void reportOvertaken(List<Run.Piece> overtaken) {
    if (!overtaken.isEmpty()) {
      throw new KilnException(
          ("Host write not pushed in time: the host changed a kept %s, and the device then worked"
                  + " with the old values. Call push between the change and the launch")
              .formatted(shape(overtaken.get(0).array())));
    }
  }

  private static String shape(Object array) {
    return array.getClass().componentType().getSimpleName() + "[" + Array.getLength(array) + "]";
  }

  /** Gives the host writes that it met. */
  private List<Run.Piece> download(Changes changes, List<Run.Piece> written, Purpose purpose) {
    List<Run> runs = Run.join(written);
    boolean filled = written.stream().allMatch(array -> changes.has(array, Mark.FILLED));
    BackendQueue queue = memory.backend().copyQueue();
    var hostWrites = new ArrayList<Run.Piece>();
    var begun = new AtomicBoolean();
    Runnable copy =
        () -> {
          begun.set(true);
          Runnable merge =
              () -> hostWrites.addAll(changes.baseline().download(queue, runs, purpose, filled));
          // A pull ends with a copy on the device, which no later kernel may overtake.
          queue.complete(merge);
        };
    try {
      run(runs, Use.Mode.PULL, copy);
      return hostWrites;
    } catch (RuntimeException | Error e) {
      if (e instanceof OpenClException && purpose == Purpose.LEAVE) {
        // This is the last chance of these results, so one failed call does not cost them.
        run(runs, Use.Mode.PULL, copy);
        return List.of(); // What the first attempt stored looks like the host's work.
      }
      // A fault stops the copy before it begins, but must not cost the good work before it.
      if (!begun.get() && !isFromDriver(e) && marked(Mark.TORN).isEmpty()) {
        run(runs, Use.Mode.SALVAGE, copy);
      }
      throw e;
    }
  }

  /** After such a failure the memory may hold anything. */
  private static boolean isFromDriver(Throwable e) {
    return e instanceof DeviceLostException || e.getCause() instanceof OpenClException;
  }

  private void run(List<Run> runs, Use.Mode mode, Runnable copy) {
    memory
        .scheduler()
        .runHere(
            "download",
            DeviceMemory.bytes(allocation, runs),
            DeviceMemory.uses(allocation, runs, mode),
            copy);
  }

  private static void report(List<Run.Piece> missed) {
    missed.stream()
        .min(Comparator.comparingInt(Run.Piece::position))
        .ifPresent(
            element -> {
              throw new KilnException(
                  ("Host write never pushed: the host wrote %s to element %s of a kept %s, and"
                          + " the device may have worked with the old value. The Java array has the"
                          + " new one. Call push after changing a kept array. A scope holds for all threads, so"
                          + " threads that work on parts of one array should not keep it")
                      .formatted(
                          Array.get(element.array(), element.index()),
                          element.index(),
                          shape(element.array())));
            });
  }
}
