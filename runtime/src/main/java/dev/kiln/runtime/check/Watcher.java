package dev.kiln.runtime.check;

/** Judges each access of one launch, and stops the launch at the first finding. */
final class Watcher {
  private final Findings findings;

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

        throw findings.race(position, other, shadow.access(instruction));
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
}
