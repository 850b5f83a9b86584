package dev.kiln.spi;

import dev.kiln.CommandQueue;
import dev.kiln.Event;
import dev.kiln.Range;

/** What the launchers of version 1 call for an Aparapi class. It only leads them to the refusal. */
public interface AparapiKernel {
  /** It must not throw, because a static initialiser would hide the message. */
  static AparapiKernel of(Kernels kernels, Loop loop, String... fields) {
    return (queue, receiver, range, passes) -> kernels.checkVersion();
  }

  void run(CommandQueue queue, Object receiver, Range range, int passes);

  default Event start(CommandQueue queue, Object receiver, Range range, int passes, Event[] after) {
    run(queue, receiver, range, passes);
    throw new AssertionError("A launcher of this version does not call this");
  }
}
