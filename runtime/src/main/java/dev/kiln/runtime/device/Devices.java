package dev.kiln.runtime.device;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import dev.kiln.Platform;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.check.CheckBackend;
import dev.kiln.runtime.jtp.JtpBackend;
import dev.kiln.runtime.opencl.OpenCl;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The devices of this machine. OpenCL is loaded only when a device other than JTP is asked for. */
public final class Devices {
  private static final Pattern SELECTOR = Pattern.compile("(.*?)(?::(\\d{1,9}))?", Pattern.DOTALL);
  private static final String SELECTORS = "Use gpu, cpu, opencl, jtp, check or part of a name.";
  private static final Devices SHARED = new Devices();

  /** Why devices and drivers were left out. */
  private final List<String> notes = new ArrayList<>();

  private @Nullable Device jtp;
  private @Nullable Device check;
  private @Nullable List<Device> all;
  private @Nullable Device best;

  /** A set of devices of its own, which reads the system properties anew. Tests use this. */
  public Devices() {}

  /** The devices that the API hands out. */
  public static Devices shared() {
    return SHARED;
  }

  public synchronized Device jtp() {
    if (jtp == null) {
      jtp = new KilnDevice(new JtpBackend());
    }
    return jtp;
  }

  public synchronized List<Device> all() {
    if (all == null) {
      var found = new ArrayList<Device>(List.of(jtp()));
      List<Backend> backends = List.of();
      try {
        backends = OpenCl.discover(notes::add);
      } catch (LinkageError | KilnException e) {
        String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        notes.add(
            "OpenCL is not available: "
                + reason
                + ". It needs JOCL, a loader (libOpenCL) and a driver");
        Settings.LOG.log(Level.DEBUG, "OpenCL is not available", e);
      }
      backends.forEach(backend -> found.add(new KilnDevice(backend)));
      found.sort(Comparator.comparing(Device::type));
      if (found.get(0).type() != Device.Type.GPU && "Linux".equals(System.getProperty("os.name"))) {
        notes.addAll(Installation.current().problems());
        List<Platform> working =
            backends.stream().map(b -> b.capabilities().platform()).distinct().toList();
        Installation.current().silentDrivers(working).ifPresent(notes::add);
      }
      all = List.copyOf(found);
    }
    return all;
  }

  public Device best() {
    String property = System.getProperty("kiln.device", "");
    String selector = property.isBlank() ? System.getenv("KILN_DEVICE") : property;
    return selector == null || selector.isBlank() ? firstThatOpens() : select(selector);
  }

  public Device select(String selector) {
    String text = Objects.requireNonNull(selector, "selector").strip().toLowerCase(Locale.ROOT);
    Matcher parts = SELECTOR.matcher(text);
    if (!parts.matches() || parts.group(1).isEmpty()) {
      throw new IllegalArgumentException("'" + selector + "' selects no device. " + SELECTORS);
    }
    String kind = parts.group(1);
    int index = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
    if (kind.equals("jtp") && index == 0) {
      return jtp();
    } else if (kind.equals("check") && index == 0) {
      return check();
    }
    List<Device> matches = all().stream().filter(matcher(kind)).toList();
    if (index < matches.size()) {
      return matches.get(index);
    }
    // Some names end in a colon and a number themselves.
    return all().stream()
        .filter(matcher(text))
        .findFirst()
        .orElseThrow(() -> new KilnException(noMatch("'" + selector + "'") + ". " + SELECTORS));
  }

  public Device select(Predicate<? super Device> test) {
    return all().stream()
        .filter(test)
        .findFirst()
        .orElseThrow(() -> new KilnException(noMatch("the test")));
  }

  synchronized List<String> notes() {
    return List.copyOf(notes);
  }

  /** The race checker is slow, so it is in no list, and runs only where it is named. */
  private synchronized Device check() {
    if (check == null) {
      check = new KilnDevice(new CheckBackend());
    }
    return check;
  }

  private synchronized Device firstThatOpens() {
    if (best == null) {
      Device chosen = all().stream().filter(this::opens).findFirst().orElseThrow();
      if (!notes.isEmpty()) {
        Settings.LOG.log(Level.INFO, "Using " + chosen.name() + ". " + String.join(". ", notes));
      }
      best = chosen;
    }
    return best;
  }

  private boolean opens(Device device) {
    try {
      device.queue();
      return true;
    } catch (OpenClException e) {
      notes.add(device.name() + " is passed over: " + e.getMessage());
      return false;
    }
  }

  private static Predicate<Device> matcher(String kind) {
    return switch (kind) {
      case "gpu" -> device -> device.type() == Device.Type.GPU;
      case "cpu" -> device -> device.type() == Device.Type.CPU;
      case "jtp" -> device -> device.type() == Device.Type.JTP;
      case "opencl" -> device -> device.type() != Device.Type.JTP;
      default -> device -> device.name().toLowerCase(Locale.ROOT).contains(kind);
    };
  }

  private synchronized String noMatch(String wanted) {
    var message = new StringBuilder("No device matches " + wanted + ". There are: " + all());
    notes.forEach(note -> message.append(". ").append(note));
    return message.toString();
  }
}
