package dev.kiln.runtime.jtp;

import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Lane;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.Run;
import java.nio.ByteBuffer;
import java.util.List;

/** Does each copy at once. What it must come after is always done already. */
final class JtpLane implements Lane {
  @Override
  public void write(Storage target, Run run) {
    for (Run.Piece piece : run.pieces()) {
      ((JtpStorage) target).write(piece.array(), piece.position());
    }
  }

  @Override
  public Command write(ByteBuffer source, Storage target, int position, List<Command> after) {
    var storage = (JtpStorage) target;
    int count = source.capacity() / target.type().size();
    return timed(
        () ->
            target.type().get(source, 0, storage.leaf(position), storage.offset(position), count));
  }

  @Override
  public void read(Storage source, Run run) {
    for (Run.Piece piece : run.pieces()) {
      ((JtpStorage) source).read(piece.position(), piece.array(), 0, piece.length());
    }
  }

  @Override
  public Command read(Storage source, int position, ByteBuffer target, List<Command> after) {
    var storage = (JtpStorage) source;
    int count = target.capacity() / source.type().size();
    return timed(
        () ->
            source.type().put(storage.leaf(position), storage.offset(position), count, target, 0));
  }

  @Override
  public Command copy(
      Storage source, int from, Storage target, int to, int count, List<Command> after) {
    var storage = (JtpStorage) target;
    return timed(
        () -> ((JtpStorage) source).read(from, storage.leaf(to), storage.offset(to), count));
  }

  @Override
  public Command clear(Storage target) {
    return Command.Done.NOTHING; // New Java arrays are clear.
  }

  @Override
  public Command marker(List<Command> after) {
    return Command.Done.NOTHING;
  }

  @Override
  public void finish() {}

  @Override
  public void release() {}

  private static Command timed(Runnable copy) {
    long start = System.nanoTime();
    copy.run();
    return new Command.Done(System.nanoTime() - start, null);
  }
}
