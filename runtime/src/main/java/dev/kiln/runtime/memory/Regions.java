package dev.kiln.runtime.memory;

import dev.kiln.Event;
import dev.kiln.Region;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.Box;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Copy;
import dev.kiln.runtime.order.ScheduledQueue;
import dev.kiln.runtime.order.Use;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Copies of regions. Only packed elements cross the bus, and the device spreads or gathers them.
 * Callers hold the memory of the views.
 */
public final class Regions {
  /** A box in an allocation. */
  private record Side(Allocation allocation, Box box) {
    Side(View view, Region region, String name) {
      this(
          view.allocation(),
          Box.of(region, view.placement().shape(), view.placement().start(), name));
    }

    Use reading() {
      return new Use(allocation, box.start(), box.end(), Use.Mode.READ);
    }

    Use writing() {
      return new Use(
          allocation, box.start(), box.end(), box.isDense() ? Use.Mode.OVERWRITE : Use.Mode.UPDATE);
    }

    long bytes() {
      return (long) box.count() * allocation.storage().type().size();
    }
  }

  private final DeviceMemory memory;
  private final Region from;
  private final Region to;

  public Regions(DeviceMemory memory, Region from, Region to) {
    this.memory = memory;
    this.from = Objects.requireNonNull(from, "from is null");
    this.to = Objects.requireNonNull(to, "to is null");
    if (IntStream.range(0, 3).anyMatch(d -> from.range().size(d) != to.range().size(d))) {
      throw new IllegalArgumentException("The sizes of " + from + " and " + to + " differ");
    }
  }

  void upload(Object source, View target) {
    var there = new Side(target, to, "target");
    Box here = hostBox(source, from, target, "source");
    HostCopies.beforeUpload(source, from.equals(to) ? target : null);
    Consumer<Side> send =
        side ->
            memory.upload(
                side.allocation(), here.pieces(source, side.box().start()), Use.Mode.OVERWRITE);
    if (there.box().isDense()) {
      send.accept(there);
      return;
    }
    Side packed = packed(there);
    try {
      send.accept(packed);
      copyNow(packed, there);
      copied(target, here, source);
    } finally {
      packed.allocation().release();
    }
  }

  void download(View source, Object target) {
    var there = new Side(source, from, "source");
    Box here = hostBox(target, to, source, "target");
    HostCopies.downloadPart(
        target, from.equals(to) ? source : null, () -> download(source, there, here, target));
  }

  private void download(View source, Side there, Box here, Object target) {
    Consumer<Side> fetch =
        side -> memory.download(side.allocation(), here.pieces(target, side.box().start()));
    if (there.box().isDense()) {
      fetch.accept(there);
      return;
    }
    Side packed = packed(there);
    try {
      copyNow(there, packed);
      fetch.accept(packed);
      copied(source, here, target);
    } finally {
      packed.allocation().release();
    }
  }

  /** A packed copy hides that the elements may have moved to or from their own kept array. */
  private void copied(View view, Box box, Object array) {
    if (from.equals(to) && view.allocation().changes() != null) {
      int start = view.placement().start();
      DeviceMemory.copied(
          view.allocation(),
          box.pieces(array, 0).stream()
              .map(row -> new Run.Piece(array, row.index(), row.length(), start + row.index()))
              .toList());
    }
  }

  /** Starts a copy within the device. */
  public Event copy(ScheduledQueue queue, View source, View target, Event[] after) {
    var in = new Side(source, from, "source");
    var out = new Side(target, to, "target");
    checkTypes(source.placement().shape(), target.placement().shape());
    if (!in.allocation().equals(out.allocation())) {
      return start(queue, in, out, after);
    }
    // Within one buffer, OpenCL refuses different pitches as well as overlap.
    Side packed = packed(in);
    try {
      return start(queue, packed, out, start(queue, in, packed, after));
    } finally {
      packed.allocation().release();
    }
  }

  private static Box hostBox(Object array, Region region, View other, String name) {
    Shape shape = HostArray.of(Objects.requireNonNull(array, name + " is null"), name).shape();
    checkTypes(shape, other.placement().shape());
    return Box.of(region, shape, 0, name);
  }

  private static void checkTypes(Shape one, Shape other) {
    if (one.type() != other.type()) {
      throw new IllegalArgumentException("The types of " + one + " and " + other + " differ");
    }
  }

  private Side packed(Side model) {
    int[] length = {model.box().count()};
    return new Side(
        memory.allocate(model.allocation().storage().type(), length), model.box().packedAt(0));
  }

  private Event start(ScheduledQueue queue, Side in, Side out, Event... after) {
    var work = new Copy("copy", in.bytes(), earlier -> enqueue(queue.backend(), in, out, earlier));
    return memory.scheduler().enqueue(queue, List.of(in.reading(), out.writing()), work, after);
  }

  private void copyNow(Side in, Side out) {
    memory.copyNow(
        "copy",
        in.bytes(),
        List.of(in.reading(), out.writing()),
        backendQueue -> enqueue(backendQueue, in, out, List.of()));
  }

  private static Command enqueue(
      BackendQueue backendQueue, Side in, Side out, List<Command> after) {
    Storage source = in.allocation().storage();
    Storage target = out.allocation().storage();
    if (in.box().count() == 0) {
      return backendQueue.marker(after);
    }
    return in.box().isDense() && out.box().isDense()
        ? backendQueue.copy(
            source, in.box().start(), target, out.box().start(), in.box().count(), after)
        : backendQueue.copy(source, in.box(), target, out.box(), after);
  }
}
