package dev.kiln.runtime.backend;

import dev.kiln.runtime.layout.Box;
import dev.kiln.runtime.layout.Run;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A back end's queue. Its commands run in the order of the calls, and after those given. */
public interface BackendQueue {
  /** Copies Java arrays in. They are free on return, though the copy may still be under way. */
  void write(Storage target, Run run);

  /** Copies to Java arrays, and waits. */
  void read(Storage source, Run run);

  /** Starts a copy of all of a direct buffer to the elements from a position on. */
  Command write(ByteBuffer source, Storage target, int position, List<Command> after);

  /** Starts a copy of the elements from a position on to all of a direct buffer. */
  Command read(Storage source, int position, ByteBuffer target, List<Command> after);

  /** Starts a copy between two blocks. The elements lie within one leaf of each. */
  Command copy(Storage source, int from, Storage target, int to, int count, List<Command> after);

  /** Starts a copy between boxes of one size, not empty, in two different blocks of one leaf. */
  Command copy(Storage source, Box from, Storage target, Box to, List<Command> after);

  /**
   * Starts to copy only those elements, of at least one, that differ in an earlier copy of the
   * source.
   */
  Command copyChanged(
      Storage source,
      Storage earlier,
      int from,
      Storage target,
      int to,
      int count,
      List<Command> after);

  /**
   * Waits, and gives a bit for each of some primitives that differs between two blocks. A back end
   * that runs in Java is never asked.
   */
  default long[] compare(Storage one, Storage other, int from, int count) {
    throw new UnsupportedOperationException();
  }

  /** Starts to set some elements, at least one, to the only element of an array. */
  Command fill(Storage target, int position, int count, Object single, List<Command> after);

  /** Starts to set the elements of a new block to zero or null. */
  Command clear(Storage target);

  /**
   * Starts some of the steps of a recording from one on, if that is faster than to start each.
   *
   * @param started takes the command of each step
   * @return the first that it has not started
   */
  default int startMany(@Nullable Work[] steps, int from, @Nullable Command[] started) {
    return from;
  }

  /** Starts a command that does nothing. */
  Command marker(List<Command> after);

  /** Waits for every command so far. */
  void finish();

  /**
   * After a failure, waits for every command so far, so that their memory can be freed. It throws
   * only if the device is lost.
   */
  default void drain() {}

  /**
   * Runs code that starts commands which nobody awaits one by one. If it throws, the queue is
   * drained first. It also throws if a command failed meanwhile, since another thread's wait may
   * have been the one that met the failure.
   */
  default void guard(Runnable commands) {
    commands.run();
  }

  /** Does as {@link #guard} does, and waits for the commands. */
  default void complete(Runnable commands) {
    guard(
        () -> {
          commands.run();
          finish();
        });
  }

  /** Gives the queue up. Its commands still complete. */
  void release();
}
