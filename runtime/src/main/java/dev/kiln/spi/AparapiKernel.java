package dev.kiln.spi;

import dev.kiln.CommandQueue;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.runtime.aparapi.Passes;

/** The compiled {@code run()} of a subclass of Aparapi's {@code Kernel}. */
public interface AparapiKernel {
  /**
   * Names the kernel.
   *
   * @param fields the local, private and atomic ones, each as four words: {@code global}, {@code
   *     local} or {@code private}; how many superclasses up it is declared; its name; and the
   *     length of a private one
   */
  static AparapiKernel of(Kernels kernels, Loop loop, String... fields) {
    return new Passes(kernels, loop, fields);
  }

  /** Runs the passes and waits. */
  void run(CommandQueue queue, Object receiver, Range range, int passes);

  /** Starts the passes, and returns the last. */
  Event start(CommandQueue queue, Object receiver, Range range, int passes, Event[] after);

  /** The most items that a group can have on the queue's device. */
  int largestGroup(CommandQueue queue);

  /** Prepares to call {@code run()} for a span. The parameters are those of {@link Loop#run}. */
  Worker worker(Object receiver, Object[] arguments, Span span);

  /** A thread's own clone of the kernel. */
  interface Worker {
    /** The clone. */
    Object kernel();

    /** Gives it the ids and the private memory of the work-item at an index of the span. */
    void moveTo(int index);
  }
}
