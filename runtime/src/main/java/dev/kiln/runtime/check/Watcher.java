package dev.kiln.runtime.check;

import org.jspecify.annotations.Nullable;

/** Judges each access of one launch, and stops the launch at the first finding. */
final class Watcher {
  /** A kernel that loops on an undefined value may never come to a barrier. */
  private static final int MOST_UNDEFINED_READS = 1 << 20;

  private final Findings findings;

  /**
   * The first read of local memory that was never written. It waits for the group's next barrier,
   * since if another item writes the element before that, the race says more.
   */
  private @Nullable Stop undefined;

  private int undefinedReads;

  Watcher(Findings findings) {
    this.findings = findings;
  }

  /** Comes before the access. The first half of an atomic update is no read that could race. */
  void access(Op op, Area area, int position, int instruction) {
    Shadow shadow = area.shadow();
    if (shadow != null) {
      long other =
          switch (op) {
            case LOAD -> shadow.read(position, instruction);
            case UPDATE -> shadow.update(position, instruction);
            case STORE, WRITE -> shadow.write(position, instruction);
            default -> 0;
          };
      if (other != 0) {
        undefined = null;
        throw findings.race(position, other, shadow.access(instruction));
      }
      if (area.declared().space() == Listing.Space.LOCAL
          && !op.writes()
          && !shadow.wasWritten(position)) {
        noteUndefined(area, position, instruction);
      }
    }
    MirrorStorage.Unpushed unpushed = area.unpushed();
    if (unpushed != null && unpushed.has(position)) {
      if (op.writes()) {
        unpushed.overwrite(position);
      } else {
        unpushed
            .difference(position)
            .ifPresent(
                values -> {
                  throw findings.unpushed(area, position, instruction, values);
                });
      }
    }
  }

  /** A fault may be only the result of an undefined value. */
  Stop causeOf(Stop fault) {
    return undefined == null ? fault : undefined;
  }

  /** Throws the finding that has waited. */
  void settle() {
    if (undefined != null) {
      throw undefined;
    }
  }

  private void noteUndefined(Area area, int position, int instruction) {
    if (undefined == null) {
      undefined = findings.undefined(area, position, instruction);
    } else if (++undefinedReads == MOST_UNDEFINED_READS) {
      settle();
    }
  }
}
