package dev.kiln.runtime.check;

import dev.kiln.KilnException;
import dev.kiln.runtime.backend.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Words what the checker finds. Each finding is a fault of the item that runs. */
final class Findings {
  private static final String MATH = KilnException.class.getPackageName() + ".math.";

  private final Listing listing;
  private final Areas areas;
  private final Clock clock;

  Findings(Listing listing, Areas areas, Clock clock) {
    this.listing = listing;
    this.areas = areas;
    this.clock = clock;
  }

  Stop race(int position, long earlier, long later) {
    Instruction first = listing.code().get(Shadow.instruction(earlier));
    Instruction second = listing.code().get(Shadow.instruction(later));
    String element = areas.get(second.first).element(position);
    String alias = areas.get(first.first).element(position);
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
        second.second,
        "Race on %s: %s %s%s at %s, and %s %s at %s. %s"
            .formatted(
                element,
                item(turn),
                verb(first.op),
                alias.equals(element) ? "" : " as " + alias,
                line(first.second),
                item(clock.now()),
                verb(second.op),
                line(second.second),
                cause));
  }

  Stop unpushed(Area area, int position, int instruction, Object onHost, Object onDevice) {
    int place = listing.code().get(instruction).second;
    return stop(
        place,
        "Host write never pushed: %s reads %s at %s, but the host has written %s and the device holds %s. Call push after changing a kept array"
            .formatted(item(clock.now()), area.element(position), line(place), onHost, onDevice));
  }

  /** The running item has stopped at another instruction than the first of its group. */
  Stop missedBarrier(Instruction first, Instruction own) {
    return stop(
        own.op.waits() ? own.first : first.first,
        "Missed barrier: %s %s, but %s of its group %s"
            .formatted(item(clock.turn(0)), state(first), item(clock.now()), state(own)));
  }

  private String state(Instruction last) {
    return last.op.waits() ? "waits at " + line(last.first) : "has ended";
  }

  private static String verb(Op op) {
    return op == Op.LOAD ? "reads it" : op == Op.UPDATE ? "updates it atomically" : "writes it";
  }

  private String item(long turn) {
    List<Integer> indexes = clock.indexes(turn).subList(0, clock.rank());
    String all = indexes.stream().map(String::valueOf).collect(Collectors.joining(", "));
    return "work-item " + (indexes.size() == 1 ? all : "(" + all + ")");
  }

  private String line(int place) {
    return trail(place).stream()
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .collect(Collectors.joining(" from "));
  }

  /** A place and the calls that lead there, without those inside Kiln's own helpers. */
  private List<StackTraceElement> trail(int place) {
    List<StackTraceElement> frames = new ArrayList<>();
    for (int at = place; at >= 0; at = listing.places().get(at).caller()) {
      Listing.Place next = listing.places().get(at);
      if (next.caller() < 0 || !next.frame().getClassName().startsWith(MATH)) {
        frames.add(next.frame());
      }
    }
    return frames;
  }

  private Stop stop(int place, String message) {
    var finding = new KilnException(message);
    finding.setStackTrace(trail(place).toArray(StackTraceElement[]::new));
    return new Stop(new Fault.Thrown(clock.indexes(clock.now()), finding));
  }
}
