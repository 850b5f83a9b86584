package dev.kiln.runtime.check;

import dev.kiln.KilnException;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.jtp.JtpLane;
import dev.kiln.runtime.layout.Run;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** Copies as JTP does, and tells each {@link MirrorStorage} what happens to it. */
final class CheckLane extends JtpLane {
  private static final String READS = "a copy from the device reads ";
  private static final String REPLACES = "a copy from the device replaces ";

  @Override
  public void write(Storage target, Run run) {
    super.write(target, run);
    if (target instanceof MirrorStorage mirror) {
      run.pieces().forEach(piece -> mirror.copied(piece, true));
    }
  }

  @Override
  public Command write(ByteBuffer source, Storage target, int position, List<Command> after) {
    MirrorStorage.overwritten(target, position, source.capacity() / target.type().size());
    return super.write(source, target, position, after);
  }

  /** It finishes the copy before it reports, so that the device's results still arrive. */
  @Override
  public void read(Storage source, Run run) {
    if (!(source instanceof MirrorStorage mirror)) {
      super.read(source, run);
      return;
    }
    Optional<String> finding =
        run.pieces().stream()
            .flatMap(
                piece ->
                    mirror
                        .firstUnpushed(piece.position(), piece.position() + piece.length())
                        .stream()
                        .map(element -> (mirror.owns(piece) ? REPLACES : READS) + element))
            .findFirst();
    super.read(source, run);
    run.pieces().forEach(piece -> mirror.copied(piece, false));
    finding.ifPresent(CheckLane::report);
  }

  @Override
  public Command read(Storage source, int position, ByteBuffer target, List<Command> after) {
    checkRead(READS, source, position, target.capacity() / source.type().size());
    return super.read(source, position, target, after);
  }

  @Override
  public Command copy(
      Storage source, int from, Storage target, int to, int count, List<Command> after) {
    checkRead("a copy on the device reads ", source, from, count);
    MirrorStorage.overwritten(target, to, count);
    return super.copy(source, from, target, to, count, after);
  }

  @Override
  public Command fill(Storage target, int position, int count, Object single, List<Command> after) {
    MirrorStorage.overwritten(target, position, count);
    return super.fill(target, position, count, single, after);
  }

  private static void checkRead(String action, Storage source, int position, int count) {
    if (source instanceof MirrorStorage mirror) {
      mirror
          .firstUnpushed(position, position + count)
          .ifPresent(element -> report(action + element));
    }
  }

  private static void report(String finding) {
    throw new KilnException("Host write never pushed: " + finding + ". " + MirrorStorage.ADVICE);
  }
}
