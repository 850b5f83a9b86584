package dev.kiln.runtime.profile;

import dev.kiln.KilnException;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Settings;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The reports that system properties ask for. They are made at exit. */
final class Report {
  private static @Nullable Report shared;

  private final boolean table;
  private final @Nullable Path trace;
  private final long origin = System.nanoTime();
  private final List<Log> logs = new CopyOnWriteArrayList<>();

  private Report(boolean table, @Nullable Path trace) {
    this.table = table;
    this.trace = trace;
  }

  /** A log for a device, or null if no report is wanted. */
  static synchronized @Nullable Log enrol(String device, Runnable drain) {
    if (shared == null) {
      boolean table = Settings.flag("kiln.profile", false);
      String trace = System.getProperty("kiln.trace");
      if (!table && trace == null) {
        return null;
      }
      var report = new Report(table, trace == null ? null : writable(trace));
      try {
        Runtime.getRuntime().addShutdownHook(Daemons.named("kiln-profile").newThread(report::make));
      } catch (IllegalStateException alreadyExiting) {
        return null;
      }
      shared = report;
    }
    var log = new Log(device, drain, shared.trace != null);
    shared.logs.add(log);
    return log;
  }

  /** A long run should not find out at its end that its trace has nowhere to go. */
  private static Path writable(String name) {
    try {
      Path path = Path.of(name).toAbsolutePath();
      Files.newOutputStream(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE).close();
      return path;
    } catch (IOException | InvalidPathException e) {
      throw new KilnException("kiln.trace is '" + name + "', which cannot be written: " + e, e);
    }
  }

  /** Logging shuts down in a hook of its own, so this prints. */
  private void make() {
    logs.forEach(log -> log.drain.run());
    if (table) {
      logs.forEach(log -> System.err.print(Table.of(log)));
    }
    if (trace != null) {
      try (Writer out = Files.newBufferedWriter(trace)) {
        Trace.write(logs, origin, out);
      } catch (IOException e) {
        System.err.println("Kiln could not write the trace " + trace + ": " + e);
      }
    }
  }
}
