package dev.kiln.kernels.base;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.Event;
import java.util.Objects;
import java.util.function.Function;

/** Where one instance of a family runs: its queue, its form of the kernels and its scratch. */
public final class Context implements AutoCloseable {
  /** Set to {@code gpu} or {@code cpu}, it gives new instances that form on any device. */
  public static final String FORM_PROPERTY = "kiln.kernels.form";

  private final CommandQueue queue;
  private final boolean gpu;
  private final Scratch scratch;
  private final boolean ownsScratch;

  private Context(CommandQueue queue, boolean gpu, Scratch scratch, boolean ownsScratch) {
    this.queue = queue;
    this.gpu = gpu;
    this.scratch = scratch;
    this.ownsScratch = ownsScratch;
  }

  /** A context on the device's own queue. */
  public static Context of(Device device) {
    Objects.requireNonNull(device, "device is null");
    return new Context(device.queue(), takesGpuForms(device), new Scratch(device), true);
  }

  private static boolean takesGpuForms(Device device) {
    String form = System.getProperty(FORM_PROPERTY, "");
    return switch (form) {
      case "gpu" -> true;
      case "cpu" -> false;
      case "" -> device.type() == Device.Type.GPU && GroupTrial.passes(device);
      default ->
          throw new IllegalArgumentException(FORM_PROPERTY + " is " + form + ", not gpu or cpu");
    };
  }

  /** The same on another queue of the device. It shares the scratch, and needs no closing. */
  public Context on(CommandQueue other) {
    if (!Objects.requireNonNull(other, "queue is null").device().equals(device())) {
      throw new IllegalArgumentException(
          "The queue is on " + other.device().name() + ", not on " + device().name());
    }
    return new Context(other, gpu, scratch, false);
  }

  public Device device() {
    return queue.device();
  }

  public CommandQueue queue() {
    return queue;
  }

  /** Whether to run the kernels that use groups, rather than those that take chunks. */
  public boolean gpu() {
    return gpu;
  }

  /**
   * Starts the launches of one call, and returns the last. No other call can use the scratch
   * meanwhile. A nested call gets other arrays than those that the outer one has taken.
   */
  public Event enqueue(Function<Scratch, Event> launches) {
    return scratch.lend(launches);
  }

  /** Begins a call on Java arrays. */
  public HostCall hostCall() {
    scratch.checkOpen();
    return new HostCall(device());
  }

  void checkOpen() {
    scratch.checkOpen();
  }

  /** The bytes of scratch memory that it holds. */
  public long scratchBytes() {
    return scratch.bytes();
  }

  /** Frees the scratch, unless this came from {@link #on}. Later calls are refused. */
  @Override
  public void close() {
    if (ownsScratch) {
      scratch.close();
    }
  }
}
