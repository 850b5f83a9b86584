package dev.kiln.runtime.profile;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Writes Chrome's trace event format: a process for each device, and a thread for each queue. */
final class Trace {
  private final Writer out;
  private final long origin;
  private String separator = "\n";

  private Trace(Writer out, long origin) {
    this.out = out;
    this.origin = origin;
  }

  static void write(List<Log> logs, long origin, Writer out) throws IOException {
    var trace = new Trace(out, origin);
    out.write("{\"traceEvents\":[");
    for (int i = 0; i < logs.size(); i++) {
      Log log = logs.get(i);
      synchronized (log) {
        trace.device(log, i + 1);
      }
    }
    out.write("\n]}\n");
  }

  private void device(Log log, int process) throws IOException {
    if (log.spans.isEmpty()) {
      return;
    }
    String cut = log.omitted == 0 ? "" : " (without its last " + log.omitted + " operations)";
    event("M", "process_name", process, 0, "", "\"name\":" + quoted(log.device + cut));
    Set<Integer> named = new HashSet<>();
    for (Log.Span span : log.spans) {
      Activity activity = span.activity();
      int queue = activity.queue();
      if (named.add(queue)) {
        String name = queue == 0 ? "blocking copies" : "queue " + queue;
        event("M", "thread_name", process, queue, "", "\"name\":" + quoted(name));
      }
      String times =
          ",\"ts\":" + micros(log.hostTime(span) - origin) + ",\"dur\":" + micros(span.nanos());
      event("X", activity.name(), process, queue, times, arguments(activity));
    }
  }

  private static String arguments(Activity activity) {
    String variant = activity.variant();
    String kernel = activity.kernel();
    return variant != null
        ? "\"variant\":" + quoted(variant)
        : "\"bytes\":" + activity.bytes() + (kernel == null ? "" : ",\"kernel\":" + quoted(kernel));
  }

  private void event(String phase, String name, int process, int thread, String more, String args)
      throws IOException {
    out.write(separator + "{\"ph\":\"" + phase + "\",\"name\":" + quoted(name));
    out.write(",\"pid\":" + process + ",\"tid\":" + thread + more + ",\"args\":{" + args + "}}");
    separator = ",\n";
  }

  private static String micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3).toPlainString();
  }

  private static String quoted(String text) {
    var json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        json.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }
}
