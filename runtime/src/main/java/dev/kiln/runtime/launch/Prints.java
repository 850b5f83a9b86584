package dev.kiln.runtime.launch;

import dev.kiln.Event;
import dev.kiln.KilnException;
import dev.kiln.compiler.ir.PrintLog;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.Run;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a launch that prints, and then replays its log. It waits for the kernel, so the lines are
 * out before the launch's event is done, and launches can take turns with their device's one log.
 */
final class Prints implements Work {
  private static final Comparator<List<Integer>> ITEM_ORDER =
      Comparator.<List<Integer>, Integer>comparing(item -> item.get(2))
          .thenComparing(item -> item.get(1))
          .thenComparing(item -> item.get(0));

  private record Entry(List<Integer> item, int site, IntBuffer words) {}

  private final LinkedKernel kernel;
  private final PreparedLaunch launch;
  private final Work work;

  Prints(LinkedKernel kernel, PreparedLaunch launch, Work work) {
    this.kernel = kernel;
    this.launch = launch;
    this.work = work;
  }

  @Override
  public @Nullable String variantName() {
    return work.variantName();
  }

  @Override
  public Runnable reserve() {
    return work.reserve();
  }

  @Override
  public Command start(List<Command> after) {
    Storage log = launch.array(kernel.printLog).storage();
    BackendQueue queue = launch.queue();
    int[] header = {PrintLog.HEADER, log.count(), 0};
    Command command;
    Fault fault;
    int[] entries;
    synchronized (log) {
      queue.write(log, Run.of(new Run.Piece(header, 0)));
      command = work.start(after);
      command.await();
      fault = command.fault();
      queue.read(log, Run.of(new Run.Piece(header, 0)));
      entries =
          new int[Math.min(header[PrintLog.NEXT], header[PrintLog.FULL_AT]) - PrintLog.HEADER];
      if (entries.length > 0) {
        queue.read(log, Run.of(new Run.Piece(entries, PrintLog.HEADER)));
      }
    }
    Fault first = replay(sorted(entries), fault, Integer.toUnsignedLong(header[PrintLog.DROPPED]));
    return new Printed(command, first);
  }

  /** The kernel's command, with a fault that may have come from printing. */
  private record Printed(Command command, @Nullable Fault fault) implements Command {
    @Override
    public void await() {}

    @Override
    public boolean isDone() {
      return true;
    }

    @Override
    public Event.Times times() {
      return command.times();
    }

    @Override
    public Command since(Command first) {
      return new Printed(
          command.since(first instanceof Printed other ? other.command : first), fault);
    }
  }

  /** The sort is stable, and each work-item's entries are in its own order. */
  private static List<Entry> sorted(int[] log) {
    List<Entry> entries = new ArrayList<>();
    for (int at = 0; at < log.length; at += log[at]) {
      entries.add(
          new Entry(
              List.of(log[at + 2], log[at + 3], log[at + 4]),
              log[at + 1],
              IntBuffer.wrap(log, at + PrintLog.ENTRY_HEADER, log[at] - PrintLog.ENTRY_HEADER)));
    }
    entries.sort(Comparator.comparing(Entry::item, ITEM_ORDER));
    return entries;
  }

  /** Gives the fault that Java would have met first. */
  private @Nullable Fault replay(List<Entry> entries, @Nullable Fault fault, long didNotFit) {
    Replay replay = kernel.faults.replay(launch.launched());
    long dropped = didNotFit;
    for (Entry entry : entries) {
      // A loop would have ended at the fault, but the items of a group run side by side.
      if (fault != null
          && !kernel.spec.grouped()
          && ITEM_ORDER.compare(entry.item(), fault.item()) > 0) {
        break;
      }
      try {
        replay.make(entry.site(), entry.words());
      } catch (Replay.TooLong e) {
        dropped++;
      } catch (KilnException refused) {
        return new Fault.Thrown(
            entry.item(), Faults.traced(refused, kernel.spec.sites().get(entry.site())));
      } catch (Throwable thrown) {
        return new Fault.Thrown(entry.item(), thrown);
      }
    }
    if (dropped > 0) {
      System.err.printf(
          "Kiln dropped %s prints of %s, which were too many or too long. Print from fewer work-items, or raise kiln.print.mebibytes.%n",
          dropped, kernel.name);
    }
    return fault;
  }
}
