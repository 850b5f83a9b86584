package dev.kiln.runtime.memory;

import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;
import java.lang.ref.Cleaner;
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

  private final Residency residency;
  private final Queue<Residency.Claim> claims = new ConcurrentLinkedQueue<>();
  private final Cleaner.Cleanable watch;

  /** The scope counts as dropped once the token is unreachable. */
  KeptArrays(Residency residency, Object token) {
    this.residency = residency;
    watch = Settings.CLEANER.register(token, this::dropped);
    OPEN.add(this);
  }

  void add(Residency.Claim claim) {
    claims.add(claim);
  }

  void close() {
    OPEN.remove(this);
    watch.clean();
    try {
      residency.letGo(List.copyOf(claims));
    } finally {
      claims.clear();
    }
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
      if (open.claims.stream().anyMatch(open.residency::hasResults)) {
        System.err.println(UNCLOSED + ", so results never came back from the device: " + open);
      }
    }
  }

  @Override
  public String toString() {
    List<String> first = claims.stream().limit(3).map(c -> c.host().shape().toString()).toList();
    return String.join(", ", first) + (claims.size() > first.size() ? " and more" : "");
  }
}
