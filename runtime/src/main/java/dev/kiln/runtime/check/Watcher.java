package dev.kiln.runtime.check;

import java.util.Objects;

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
    if (area.unpushed().containsKey(position) && area.cells() instanceof BufferCells cells) {
      Object onHost = area.unpushed().remove(position);
      Object onDevice = cells.element(position);
      if (!op.writes() && !Objects.equals(onHost, onDevice)) {
        throw findings.unpushed(area, position, instruction, onHost, onDevice);
      }
    }
  }
}
