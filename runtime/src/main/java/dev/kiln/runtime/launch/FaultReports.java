package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.runtime.backend.Settings;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Decides how long what makes the exceptions of a kernel's faults lives. A device can keep a fault
 * for ever, as a thread's last launch or an unseen failure, so that must not hold the kernel's
 * class loader.
 */
final class FaultReports {
  /** What each result of {@link #of} needs, for as long as that and the kernel both last. */
  private final Set<Reports> explained = ConcurrentHashMap.newKeySet();

  private final String kernel;
  private final ExceptionCopies copies;

  FaultReports(String kernel, ExceptionCopies copies) {
    this.kernel = kernel;
    this.copies = copies;
  }

  Supplier<Throwable> of(Supplier<Throwable> exceptions, boolean holdsObjects) {
    var reports = new Reports(exceptions, holdsObjects);
    var whileLoaded = new WeakReference<>(reports);
    String afterwards = kernel + " had a fault, and its class has since been unloaded";
    Supplier<Throwable> handedOut =
        () -> {
          Reports loaded = whileLoaded.get();
          return loaded == null ? new KilnException(afterwards) : loaded.next();
        };
    explained.add(reports);
    Settings.CLEANER.register(
        handedOut, () -> Optional.ofNullable(whileLoaded.get()).ifPresent(Reports::forget));
    return handedOut;
  }

  /**
   * The exceptions for one fault. A device's array holds its failure, so it is never freed while
   * that holds its owner. The user's objects therefore serve only the first.
   */
  private final class Reports {
    private volatile Supplier<Throwable> source;

    Reports(Supplier<Throwable> exceptions, boolean holdsObjects) {
      source =
          !holdsObjects
              ? exceptions
              : () -> {
                Throwable first = exceptions.get();
                source = repeats(first);
                return first;
              };
    }

    Throwable next() {
      return source.get();
    }

    void forget() {
      explained.remove(this);
    }
  }

  /** Copies of an exception. Fields that hold objects last only as long as the original does. */
  private Supplier<Throwable> repeats(Throwable first) {
    Throwable lasting = copies.copy(first, false);
    var original = new WeakReference<>(first);
    Class<?> type = first.getClass();
    String message = Objects.requireNonNullElse(first.getMessage(), "In kernel " + kernel);
    List<Throwable> places =
        Arrays.stream(first.getSuppressed()).filter(KilnException.class::isInstance).toList();
    return () -> {
      Throwable model = original.get();
      model = model == null || (lasting != null && !copies.holdsObjects(model)) ? lasting : model;
      Throwable copy = model == null ? null : copies.copy(model, true);
      Throwable again = copy != null ? copy : Faults.plain(type, message);
      if (again.getSuppressed().length == 0) {
        places.forEach(again::addSuppressed);
      }
      return again;
    };
  }
}
