package dev.kiln.runtime.check;

import dev.kiln.compiler.ir.Site;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Launch;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs the steps of one item at a time, and stops the launch at the first fault or finding. */
final class Interpreter {
  /** Follows a run, and may end it by throwing. */
  interface Listener {
    Listener NONE = new Listener() {};

    /** The words are the slots that hold its values. */
    default void report(int site, long[] slots, int[] words) {}

    /** A loop goes round. */
    default void turn() {}
  }

  final Listener listener;
  final Launch launch;
  final Areas areas;

  /** The number of the step that runs next, or -1 once the item has stopped. */
  int next;

  private final Step[] steps;
  private final Clock clock;
  private final Findings findings;
  private @Nullable Meeting reached;

  Interpreter(
      Launch launch, Code code, Areas areas, Clock clock, Findings findings, Listener listener) {
    this.listener = listener;
    this.launch = launch;
    this.areas = areas;
    this.clock = clock;
    this.findings = findings;
    steps = code.steps.toArray(Step[]::new);
  }

  /** Runs an item, and returns where it waits, or null if it has ended. */
  @Nullable Meeting run(int from, long[] slots) {
    next = from;
    while (next >= 0) {
      steps[next++].run(this, slots);
    }
    return reached;
  }

  void stop(@Nullable Meeting meeting) {
    reached = meeting;
    next = -1;
  }

  Stop fault(Site site, long... values) {
    return new Stop(
        new Fault.AtSite(
            clock.indexes(clock.now()),
            site.number(),
            Arrays.stream(values).mapToObj(value -> (int) value).toList()));
  }

  void access(MemoryAccess access, int index, int elements, long[] slots, int[] value) {
    Area area = areas.get(access.memory());
    int position = area.start() + index;
    if ((area.shadow() != null || !area.unpushed().isEmpty()) && !access.trail().isEmpty()) {
      for (int i = 0; i < elements; i++) {
        judge(access, area, position + i);
      }
    }
    if (access.writes()) {
      area.cells().store(position, slots, value);
    } else {
      area.cells().load(position, slots, value);
    }
  }

  private void judge(MemoryAccess access, Area area, int position) {
    Shadow shadow = area.shadow();
    if (shadow != null) {
      long other =
          switch (access.kind()) {
            case READ -> shadow.read(position, access.number());
            case PEEK -> 0;
            case UPDATE -> shadow.update(position, access.number());
            case WRITE -> shadow.write(position, access.number());
          };
      if (other != 0) {
        throw findings.race(position, other, access);
      }
    }
    if (area.unpushed().containsKey(position) && area.cells() instanceof BufferCells cells) {
      Object onHost = area.unpushed().remove(position);
      Object onDevice = cells.element(position);
      if (!access.writes() && !Objects.equals(onHost, onDevice)) {
        throw findings.unpushed(area, position, access, onHost, onDevice);
      }
    }
  }
}
