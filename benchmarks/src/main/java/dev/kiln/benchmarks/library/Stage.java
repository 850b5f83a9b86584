package dev.kiln.benchmarks.library;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The queue of a job, and what the job holds on its device. */
public final class Stage implements AutoCloseable {
  private final CommandQueue queue;
  private final List<AutoCloseable> held = new ArrayList<>();

  Stage(CommandQueue queue) {
    this.queue = queue;
  }

  CommandQueue queue() {
    return queue;
  }

  <T extends AutoCloseable> T open(Function<Device, T> factory) {
    T opened = factory.apply(queue.device());
    held.add(opened);
    return opened;
  }

  <A> DeviceArray<A> upload(A array) {
    return open(device -> device.upload(array));
  }

  <A> DeviceArray<A> zeros(Class<A> type, int length) {
    return open(device -> device.allocate(type, length));
  }

  /** Makes a call once, hands its output to a check, and returns the call. */
  <A> Supplier<Event> checked(Supplier<Event> call, DeviceArray<A> output, Consumer<A> check) {
    call.get().await();
    check.accept(output.download());
    return call;
  }

  @Override
  public void close() {
    for (AutoCloseable each : held) {
      try {
        each.close();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
