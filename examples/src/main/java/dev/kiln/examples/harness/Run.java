package dev.kiln.examples.harness;

import dev.kiln.Device;
import dev.kiln.examples.files.Pictures;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/** One run of one example. */
public final class Run {
  /** How often {@link #time} repeats its work. */
  public enum Timing {
    /** Once, so the time includes program builds and the JIT's warm-up. */
    COLD,
    /** Twice, and the second counts. */
    WARM,
    /** As {@code WARM}, but short work is repeated for a quarter of a second. */
    STEADY
  }

  private final List<Device> devices;
  private final int size;
  private final Timing timing;
  private final Path folder;
  private final PrintWriter out;
  private final Check check = new Check(this::say);
  private volatile @Nullable Progress progress;

  /** The folder is made when the first file is written. */
  public Run(List<Device> devices, int size, Timing timing, Path folder, PrintWriter out) {
    this.devices = List.copyOf(devices);
    this.size = size;
    this.timing = timing;
    this.folder = folder;
    this.out = out;
  }

  /** The first device that the user named, or the best one. */
  public Device device() {
    return devices.get(0);
  }

  /** Every device that the user named, or the best one. */
  public List<Device> devices() {
    return devices;
  }

  /** The size, in the example's {@linkplain About#unit unit}. */
  public int size() {
    return size;
  }

  public Check check() {
    return check;
  }

  /** Ends the example if the device lacks a feature. */
  public void require(boolean present, String feature) {
    if (!present) {
      throw new Unsupported("It needs " + feature + ", which " + device().name() + " lacks.");
    }
  }

  /** For text that comes a piece at a time. Do not close it. */
  public PrintWriter out() {
    return out;
  }

  /** Prints an indented line. */
  public void say(String text) {
    text.lines().forEach(line -> out.println("  " + line));
    out.flush();
  }

  /**
   * Repeats work as the {@link Timing} says, and prints its best time. The work must start from the
   * same state each time.
   *
   * @return the result of the last pass
   */
  public <T> T time(String label, Supplier<T> work) {
    boolean terminal = Ansi.AUTO.enabled();
    long best = Long.MAX_VALUE;
    T result;
    try (var shown = new Progress(out, label, terminal, Duration.ofMillis(terminal ? 500 : 5000))) {
      progress = shown;
      if (timing != Timing.COLD) {
        var unused = work.get();
      }
      long first = System.nanoTime();
      do {
        shown.startTiming();
        long start = System.nanoTime();
        result = work.get();
        best = Math.min(best, System.nanoTime() - start);
      } while (timing == Timing.STEADY && System.nanoTime() - first < 250_000_000);
    }
    say(String.format(Locale.ROOT, "%-44s%11.3f ms", label, best * 1e-6));
    return result;
  }

  /** Like the other {@code time}, for work that leaves its result in an array. */
  public void time(String label, Runnable work) {
    time(
        label,
        () -> {
          work.run();
          return work;
        });
  }

  /** Tells the user, now and then, how far the timed work has come. */
  public void progress(long done, long total) {
    Progress shown = progress;
    if (shown != null) {
      shown.reached((double) done / total);
    }
  }

  /** Writes a PNG to the output folder. */
  public void save(String name, BufferedImage picture) throws IOException {
    write(name, file -> Pictures.writePng(picture, file));
  }

  /** Writes an animated GIF to the output folder. */
  public void save(String name, List<BufferedImage> frames) throws IOException {
    write(name, file -> Pictures.writeGif(frames, file));
  }

  /** Writes any file to the output folder. */
  public void write(String name, Content content) throws IOException {
    Path file = Files.createDirectories(folder).resolve(name);
    content.writeTo(file);
    say("Wrote " + file);
  }

  /** Something that can write itself to a file. */
  public interface Content {
    void writeTo(Path file) throws IOException;
  }
}
