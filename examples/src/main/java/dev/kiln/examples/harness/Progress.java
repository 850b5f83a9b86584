package dev.kiln.examples.harness;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;

/** Shows that long work is going on. A timer prints, so that the work's own time is not touched. */
final class Progress implements AutoCloseable {
  private final PrintWriter out;
  private final String label;
  private final boolean terminal;
  private final Timer timer = new Timer("progress", true);
  private final long start = System.nanoTime();
  private volatile boolean warm;
  private volatile double share = -1;
  private int shown;
  private boolean closed;

  /** A terminal gets one line, which is rewritten. A log gets a new line each time. */
  Progress(PrintWriter out, String label, boolean terminal, Duration period) {
    this.out = out;
    this.label = label;
    this.terminal = terminal;
    TimerTask task =
        new TimerTask() {
          @Override
          public void run() {
            show();
          }
        };
    timer.schedule(task, period.toMillis(), period.toMillis());
  }

  void startTiming() {
    warm = true;
    share = -1;
  }

  void reached(double done) {
    share = done;
  }

  private synchronized void show() {
    if (closed) {
      return;
    }
    double done = share;
    String line =
        "  "
            + label
            + (warm ? ": timing" : ": warming up")
            + (done < 0 ? "" : ", " + (int) (100 * done) + "%")
            + ", "
            + (System.nanoTime() - start) / 1_000_000_000
            + " s";
    if (terminal) {
      erase();
      out.print(line);
      shown = line.length();
    } else {
      out.println(line);
    }
    out.flush();
  }

  private void erase() {
    if (shown > 0) {
      out.print("\r" + " ".repeat(shown) + "\r");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    erase();
    out.flush();
  }
}
