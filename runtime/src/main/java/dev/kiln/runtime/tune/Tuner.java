package dev.kiln.runtime.tune;

import dev.kiln.Range;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.runtime.backend.Daemons;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Tunes the launches of one kernel that are alike, on one device. It first only times one now and
 * then. Once they have used enough time, it has candidates built in the background, and gives each
 * a few launches. The time that slow ones lose is held to a share of all that was used.
 */
public final class Tuner {
  /** The builds and the memory of a tuner. It calls them in the background. */
  public interface Workshop {
    /** Builds a merge, and returns it or the nearest that the kernel suits, if any. */
    Optional<Merge> build(Merge merge);

    /** What was last noted, by any process. */
    Optional<String> recall();

    void note(String text);
  }

  /** Shorter launches wait for the host, and a timing would cost more than they do. */
  private static final long SHORTEST = TimeUnit.MICROSECONDS.toNanos(10);

  /** About what a timing holds up a queue. */
  private static final long TIMING = TimeUnit.MICROSECONDS.toNanos(50);

  /** A launch that was to be timed may never start. */
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(10);

  /** A host with this lag learns of each timing late, so it times a whole contest at once. */
  private static final int FAR_AHEAD = 32;

  /** Trials may lose one part in so many of the time used. */
  private static final int PARTS = 10;

  /** One thread, so that builds take at most one core from the program. */
  private static final Executor BACKGROUND =
      new ThreadPoolExecutor(
          0, 1, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Daemons.named("kiln-tuner"));

  private final Workshop workshop;
  private final Search search;
  private final Limits limits;
  private final Set<Candidate> tried = new HashSet<>(Set.of(Candidate.PLAIN));
  private volatile Turn steady = new Turn(Candidate.PLAIN, Turn.Stage.WATCHING, null);

  /** Threads race on it, and a lost count does no harm. */
  private long launches;

  /** The number of the launch that next needs a decision. */
  private volatile long next;

  /** How many launches were made while the last timing was under way. */
  private long lag;

  private long watchedBefore = Long.MAX_VALUE;
  private long counted;
  private long launchNanos;
  private long used;
  private long lost;
  private boolean recalled;
  private boolean building;
  private int step;
  private @Nullable Contest contest;
  private @Nullable Timings timings;

  /**
   * Launches that are being timed: one of the best, or the pairs of a contest. In each pair the
   * holder has the even place.
   */
  private final class Timings {
    final long since = System.nanoTime();
    final long firstLaunch = launches;
    final long[] nanos;
    final long[] indexes;
    int asked;
    int answered;

    Timings(int count) {
      nanos = new long[count];
      indexes = new long[count];
    }
  }

  public Tuner(Workshop workshop, Range range, Limits limits) {
    this.workshop = workshop;
    this.limits = limits;
    search = new Search(range, limits.fewestItems());
  }

  /** Says how to run a launch of that many indexes. */
  public Turn turn(long indexes) {
    return ++launches < next ? steady : decide(indexes);
  }

  private synchronized Turn decide(long indexes) {
    if (timings != null
        && System.nanoTime() - timings.since > PATIENCE + 2 * Math.max(lag, 2) * launchNanos) {
      timings = null;
    }
    if (timings != null) {
      return timings.asked < timings.nanos.length ? timed(timings, indexes) : steady;
    } else if (building || step >= search.length()) {
      return steady;
    } else if (steady.stage() == Turn.Stage.WATCHING) {
      timings = new Timings(1);
      return timed(timings, indexes);
    }
    count();
    if (lost > used / PARTS) {
      next = launches + (lost * PARTS - used) / launchNanos;
    } else if (contest == null) {
      inBackground(this::challenge);
    } else {
      timings = new Timings(2 * (lag > FAR_AHEAD ? Contest.MOST_PAIRS : 1));
      return timed(timings, indexes);
    }
    return steady;
  }

  private Turn timed(Timings all, long indexes) {
    Contest open = contest;
    boolean challenger =
        open != null && open.challengerLeads(all.asked / 2) == (all.asked % 2 == 0);
    int place = all.asked / 2 * 2 + (challenger ? 1 : 0);
    all.asked++;
    all.indexes[place] = indexes;
    lost += TIMING;
    return new Turn(
        open != null && challenger ? open.challenger : steady.candidate(),
        steady.stage(),
        nanos -> answer(all, place, nanos));
  }

  private synchronized void answer(Timings all, int place, long nanos) {
    lag = launches - all.firstLaunch - all.asked;
    all.nanos[place] = nanos;
    if (all.equals(timings) && ++all.answered == all.nanos.length) {
      timings = null;
      if (contest == null) {
        watched(nanos);
      } else {
        compared(contest, all);
      }
    }
  }

  private void watched(long measured) {
    // One timing that was held up must not stand for all the launches since the last.
    long nanos = Math.min(measured, watchedBefore);
    watchedBefore = measured;
    boolean suits = nanos >= SHORTEST && nanos <= limits.longest();
    launchNanos = suits ? nanos : 0;
    count();
    long due = recalled ? limits.search() : Limits.recall(limits.search());
    if (!suits) {
      next = 2 * launches + 100;
    } else if (used < due) {
      next = launches + Math.min(launches, (due - used) / nanos);
    } else if (recalled) {
      advance(steady.candidate(), Turn.Stage.TUNING);
    } else {
      recalled = true;
      inBackground(this::recall);
    }
  }

  private void compared(Contest open, Timings all) {
    boolean known = LongStream.of(all.nanos).allMatch(nanos -> nanos > 0);
    for (int i = 0; known && i < all.nanos.length; i += 2) {
      lost += Math.max(0, all.nanos[i + 1] - all.nanos[i]);
      if (!open.isOver()) {
        open.add(
            (double) all.nanos[i] / (double) all.indexes[i],
            (double) all.nanos[i + 1] / (double) all.indexes[i + 1]);
      }
    }
    if (!known || open.isOver()) {
      contest = null;
      step++;
      advance(known && open.isWon() ? open.challenger : steady.candidate(), Turn.Stage.TUNING);
      String text = step + ":" + steady.candidate();
      BACKGROUND.execute(() -> workshop.note(text));
    }
  }

  private void count() {
    long now = launches;
    used += Math.max(0, now - counted) * launchNanos;
    counted = now;
  }

  private void advance(Candidate best, Turn.Stage unfinished) {
    boolean finished = step >= search.length();
    steady = new Turn(best, finished ? Turn.Stage.TUNED : unfinished, null);
    next = finished ? Long.MAX_VALUE : 0;
  }

  private void inBackground(Runnable work) {
    building = true;
    BACKGROUND.execute(
        () -> {
          try {
            work.run();
          } finally {
            synchronized (this) {
              building = false;
            }
          }
        });
  }

  /** Takes up the search where an earlier process left it. */
  private void recall() {
    String[] noted = workshop.recall().orElse("0: ").split(":", -1);
    Candidate best = Candidate.parse(noted[1]);
    if (built(best).isPresent()) {
      synchronized (this) {
        step = Integer.parseInt(noted[0]);
        tried.add(best);
        advance(best, Turn.Stage.WATCHING);
      }
    }
  }

  /** Builds the next candidate. Nothing else moves the search on meanwhile. */
  private void challenge() {
    Candidate best = steady.candidate();
    Optional<Candidate> challenger = built(search.step(step, best)).filter(tried::add);
    synchronized (this) {
      if (challenger.isPresent()) {
        contest = new Contest(challenger.get());
        lost += challenger.get().merge().equals(best.merge()) ? limits.group() : limits.build();
        return;
      }
      step++;
      advance(best, Turn.Stage.TUNING);
    }
    workshop.note(step + ":" + best);
  }

  private Optional<Candidate> built(Candidate wanted) {
    return wanted.merge().isNone()
        ? Optional.of(wanted)
        : workshop.build(wanted.merge()).map(merge -> new Candidate(merge, wanted.group()));
  }
}
