package dev.kiln.runtime.device;

import dev.kiln.Event;
import dev.kiln.Recording;
import dev.kiln.runtime.order.Attempts;
import dev.kiln.runtime.order.RecordedSteps;
import dev.kiln.runtime.order.Recorder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Recording}. */
final class KilnRecording implements Recording {
  private final KilnQueue queue;
  private final List<Runnable> closeActions = new ArrayList<>();

  /** Null while it is being made, and once it is closed. */
  private volatile @Nullable RecordedSteps steps;

  private volatile boolean closed;

  private KilnRecording(KilnQueue queue) {
    this.queue = queue;
  }

  static Recording of(KilnQueue queue, Runnable work) {
    Objects.requireNonNull(work, "work is null");
    var recording = new KilnRecording(queue);
    try {
      recording.finish(
          Recorder.record(
              queue.device().memory().scheduler(), queue.forRecordings(), recording, work));
      return recording;
    } catch (Throwable e) {
      recording.close();
      throw e;
    }
  }

  @Override
  public Event runAsync(Event... after) {
    RecordedSteps own = open();
    Event event = own.run(after);
    Recorder outer = Recorder.current();
    if (outer != null) {
      outer.guard(this, () -> this::open);
    }
    return event;
  }

  @Override
  public void run() {
    Recorder.refuse("Recording.run()");
    runAsync().await();
  }

  @Override
  public synchronized void onClose(Runnable action) {
    checkNotClosed();
    closeActions.add(Objects.requireNonNull(action, "action is null"));
  }

  @Override
  public void close() {
    RecordedSteps own;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      own = steps;
      steps = null;
    }
    Recorder outer = Recorder.current();
    if (own != null) {
      own.release();
    }
    if (outer != null && own != null && outer.forget(this)) {
      // The recording that includes it goes on using what the actions would free.
      outer.recording().onClose(this::runCloseActions);
    } else {
      Recorder.aside(this::runCloseActions);
    }
  }

  private void runCloseActions() {
    Attempts.forEach(closeActions, Runnable::run);
  }

  private synchronized void finish(RecordedSteps made) {
    if (closed) {
      made.release();
    } else {
      steps = made;
    }
  }

  private RecordedSteps open() {
    RecordedSteps own = steps;
    checkNotClosed();
    if (own == null) {
      throw new IllegalStateException("The recording is still being made, so it cannot run");
    }
    queue.checkOpen();
    return own;
  }

  private void checkNotClosed() {
    if (closed) {
      throw new IllegalStateException("The recording is closed");
    }
  }
}
