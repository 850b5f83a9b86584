package dev.kiln.runtime.jtp;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.Box;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Scalars;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/** Does each copy at once. What it must come after is always done already. */
final class JtpQueue implements BackendQueue {
  private static final int FILL_BLOCK = 2048;

  @Override
  public void write(Storage target, Run run) {
    for (Run.Piece piece : run.pieces()) {
      ((JtpStorage) target).write(piece);
    }
  }

  @Override
  public Command write(ByteBuffer source, Storage target, int position, List<Command> after) {
    var storage = (JtpStorage) target;
    int count = source.capacity() / target.type().size();
    ElementType type = target.type();
    Run.Part part = (leaf, from, n, done) -> type.get(source, done * type.size(), leaf, from, n);
    return timed(() -> storage.overwrite(position, count, part));
  }

  @Override
  public void read(Storage source, Run run) {
    for (Run.Piece piece : run.pieces()) {
      ((JtpStorage) source).read(piece.position(), piece.array(), piece.index(), piece.length());
    }
  }

  @Override
  public Command read(Storage source, int position, ByteBuffer target, List<Command> after) {
    var storage = (JtpStorage) source;
    int count = target.capacity() / source.type().size();
    ElementType type = source.type();
    Run.Part part = (leaf, from, n, done) -> type.put(leaf, from, n, target, done * type.size());
    return timed(() -> storage.visit(position, count, part));
  }

  @Override
  public Command copy(
      Storage source, int from, Storage target, int to, int count, List<Command> after) {
    Run.Part part = (leaf, at, n, done) -> ((JtpStorage) source).read(from + done, leaf, at, n);
    return timed(() -> ((JtpStorage) target).overwrite(to, count, part));
  }

  @Override
  public Command copy(Storage source, Box from, Storage target, Box to, List<Command> after) {
    return timed(
        () -> {
          for (int row = 0; row < from.rows(); row++) {
            copy(source, from.position(row), target, to.position(row), from.width(), after);
          }
        });
  }

  @Override
  public Command copyChanged(
      Storage source,
      Storage earlier,
      int from,
      Storage target,
      int to,
      int count,
      List<Command> after) {
    var now = (JtpStorage) source;
    var old = (JtpStorage) earlier;
    return timed(
        () -> {
          for (int i = 0; i < count; i++) {
            Object element = Array.get(now.leaf(from), now.offset(from) + i);
            Object before = Array.get(old.leaf(from), old.offset(from) + i);
            if (source.type().javaType().isPrimitive()
                ? Scalars.bits(element) != Scalars.bits(before)
                : !Objects.equals(element, before)) {
              copy(source, from + i, target, to + i, 1, after);
            }
          }
        });
  }

  @Override
  public Command fill(Storage target, int position, int count, Object single, List<Command> after) {
    Run.Part part =
        (leaf, from, length, unused) -> {
          // Doubling serves every type of array. Short copies keep their source in the cache.
          System.arraycopy(single, 0, leaf, from, 1);
          for (int done = 1; done < length; ) {
            int more = Math.min(Math.min(done, FILL_BLOCK), length - done);
            System.arraycopy(leaf, from, leaf, from + done, more);
            done += more;
          }
        };
    return timed(() -> ((JtpStorage) target).overwrite(position, count, part));
  }

  @Override
  public Command clear(Storage target) {
    return Command.Done.NOTHING; // New Java arrays are clear.
  }

  @Override
  public Command marker(List<Command> after) {
    return new Command.Done(0, null);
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
