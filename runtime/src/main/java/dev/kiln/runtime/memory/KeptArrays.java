package dev.kiln.runtime.memory;

import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Unloadable;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.order.Allocation;
import java.lang.System.Logger.Level;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What one scope keeps. It is apart from the scope, so that a dropped one can be reported. */
final class KeptArrays {
  private static final String UNCLOSED = "A Kept scope was never closed";
  private static final Set<KeptArrays> OPEN = ConcurrentHashMap.newKeySet();

  static {
    Daemons.atExit(KeptArrays::atExit);
  }

  /** A claim goes with the class of its array, and then only the memory is left to free. */
  private record Entry(Unloadable<Residency.Claim> claim, List<Allocation> held, String shape) {}

  private final Residency residency;
  private final Queue<Entry> entries = new ConcurrentLinkedQueue<>();
  private final Cleaner.Cleanable watch;

  /** The scope counts as dropped once the token is unreachable. */
  KeptArrays(Residency residency, Object token) {
    this.residency = residency;
    watch = Settings.CLEANER.register(token, this::dropped);
    OPEN.add(this);
  }

  void add(Residency.Claim claim, Shape shape) {
    // The collector frees Java's arrays itself, and they would hold their class.
    List<Allocation> held =
        residency.memory.backend().runsInJava() ? List.of() : residency.held(claim);
    entries.add(
        new Entry(new Unloadable<>(claim, claim.array().getClass()), held, shape.toString()));
  }

  void close() {
    OPEN.remove(this);
    watch.clean();
    var claims = new ArrayList<Residency.Claim>();
    for (Entry entry; (entry = entries.poll()) != null; ) {
      Residency.Claim claim = entry.claim().get();
      entry.claim().clear();
      if (claim != null) {
        claims.add(claim);
      } else {
        entry.held().forEach(Allocation::release);
      }
    }
    residency.letGo(claims);
  }

  private void dropped() {
    if (OPEN.contains(this)) {
      Settings.LOG.log(
          Level.WARNING,
          UNCLOSED + ", so its Java arrays may have been out of date. Kiln closes it now: " + this);
      // Closing waits for the device, and so would hold up the cleaner.
      Daemons.named("kiln-close").newThread(this::close).start();
    }
  }

  /** Logging shuts down in a hook of its own, so it may be gone. */
  private static void atExit() {
    for (KeptArrays open : OPEN) {
      if (open.entries.stream()
          .map(entry -> entry.claim().get())
          .anyMatch(claim -> claim != null && open.residency.hasResults(claim))) {
        System.err.println(UNCLOSED + ", so results never came back from the device: " + open);
      }
    }
  }

  @Override
  public String toString() {
    List<String> first = entries.stream().limit(3).map(Entry::shape).toList();
    return String.join(", ", first) + (entries.size() > first.size() ? " and more" : "");
  }
}
