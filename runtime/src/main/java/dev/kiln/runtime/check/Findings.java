package dev.kiln.runtime.check;

import dev.kiln.KilnException;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.runtime.backend.Fault;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words what the checker finds. Each finding is a fault of the item that runs. */
final class Findings {
  private static final String MATH = KilnException.class.getPackageName() + ".math.";

  private final Code code;
  private final Areas areas;
  private final Clock clock;

  Findings(Code code, Areas areas, Clock clock) {
    this.code = code;
    this.areas = areas;
    this.clock = clock;
  }

  Stop race(int position, long earlier, MemoryAccess second) {
    MemoryAccess first = code.accesses.get(Shadow.number(earlier));
    String element = areas.get(second.memory()).element(position);
    String alias = areas.get(first.memory()).element(position);
    long turn = Shadow.turn(earlier);
    String cause;
    if (!clock.isInGroup(turn)) {
      cause =
          clock.size == 1
              ? "Nothing orders the two"
              : "They are in different groups, which nothing orders";
    } else {
      cause =
          "They are in one group, but no barrier comes between the two"
              + (clock.isInRound(turn)
                  ? ""
                  : ": a subgroup's barrier orders only its own lanes, and a shuffle, a vote or a"
                      + " sum orders no memory");
    }
    return stop(
        second.trail(),
        "Race on %s: %s %s%s at %s, and %s %s at %s. %s"
            .formatted(
                element,
                item(turn),
                verb(first),
                alias.equals(element) ? "" : " as " + alias,
                line(first.trail()),
                item(clock.now()),
                verb(second),
                line(second.trail()),
                cause));
  }

  Stop unpushed(Area area, int position, MemoryAccess access, Object onHost, Object onDevice) {
    List<Position> place = access.trail();
    return stop(
        place,
        "Host write never pushed: %s reads %s at %s, but the host has written %s and the device holds %s. Call push after changing a kept array"
            .formatted(item(clock.now()), area.element(position), line(place), onHost, onDevice));
  }

  /** The running item has stopped at another place than an earlier one of its group. */
  Stop missedBarrier(int earlier, @Nullable Meeting first, @Nullable Meeting own) {
    return stop(
        Objects.requireNonNull(own != null ? own : first).trail(),
        "Missed barrier: %s %s, but %s of its group %s"
            .formatted(item(clock.turn(earlier)), state(first), item(clock.now()), state(own)));
  }

  private static String state(@Nullable Meeting reached) {
    return reached == null ? "has ended" : "waits at " + line(reached.trail());
  }

  private static String verb(MemoryAccess access) {
    return switch (access.kind()) {
      case READ -> "reads it";
      case PEEK, UPDATE -> "updates it atomically";
      case WRITE -> "writes it";
    };
  }

  private String item(long turn) {
    List<Integer> indexes = clock.indexes(turn).subList(0, clock.rank());
    String all = indexes.stream().map(String::valueOf).collect(Collectors.joining(", "));
    return "work-item " + (indexes.size() == 1 ? all : "(" + all + ")");
  }

  private static String line(List<Position> trail) {
    return shown(trail).map(Position::fileAndLine).collect(Collectors.joining(" from "));
  }

  /** A place and the calls that lead there, without those inside Kiln's own helpers. */
  private static Stream<Position> shown(List<Position> trail) {
    return trail.stream()
        .filter(at -> !at.owner().startsWith(MATH) || at.equals(trail.get(trail.size() - 1)));
  }

  private Stop stop(List<Position> trail, String message) {
    var finding = new KilnException(message);
    finding.setStackTrace(
        shown(trail)
            .map(at -> new StackTraceElement(at.owner(), at.method(), at.file(), at.line()))
            .toArray(StackTraceElement[]::new));
    return new Stop(new Fault.Thrown(clock.indexes(clock.now()), finding));
  }
}
