package dev.kiln.runtime.backend;

import dev.kiln.runtime.layout.PrivateAccess;
import java.lang.System.Logger.Level;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Kiln's own threads, and the way in which it waits for what cannot wake a thread. */
public final class Daemons {
  private static final long FIRST_PAUSE = TimeUnit.MICROSECONDS.toNanos(20);
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);

  /** The stack of the threads of {@link #onLargeStack}. Only what is used of it takes memory. */
  public static final long LARGE_STACK = 64 << 20;

  private static final Executor LARGE =
      Executors.newCachedThreadPool(factory("kiln-driver", LARGE_STACK));

  private Daemons() {}

  /**
   * Makes threads that never keep the JVM alive. They outlive the request that happened to start
   * them, so they take nothing from it that leads to its class loader.
   */
  public static ThreadFactory named(String name) {
    return factory(name, 0);
  }

  /** Runs a report when the JVM exits, unless it is exiting already. */
  public static void atExit(Runnable report) {
    try {
      Runtime.getRuntime().addShutdownHook(named("kiln-exit").newThread(report));
    } catch (IllegalStateException alreadyExiting) {
      Settings.LOG.log(Level.DEBUG, "Kiln was used during exit", alreadyExiting);
    }
  }

  private static ThreadFactory factory(String name, long stack) {
    return work -> {
      Thread thread = withoutCallers(() -> new Thread(rootGroup(), work, name, stack, false));
      thread.setDaemon(true);
      thread.setContextClassLoader(Daemons.class.getClassLoader());
      return thread;
    };
  }

  /** Before JDK 24, a new thread keeps the loaders of all code on the stack that makes it. */
  @SuppressWarnings("removal")
  private static Thread withoutCallers(Supplier<Thread> maker) {
    return Runtime.version().feature() >= 24
        ? maker.get()
        : AccessController.doPrivileged((PrivilegedAction<Thread>) maker::get);
  }

  private static ThreadGroup rootGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }

  /**
   * Makes calls on one of Kiln's threads, and waits. Native code that overflows a stack kills the
   * process, and a driver's compiler needs far more than the caller may have.
   */
  public static <T> T onLargeStack(Supplier<T> calls) {
    // A CompletableFuture's wait would make a fork-join pool start threads, or run its tasks here.
    var task = new FutureTask<>(calls::get);
    LARGE.execute(task);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return task.get();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (ExecutionException e) {
      Throwable thrown = Objects.requireNonNull(e.getCause());
      thrown.setStackTrace(
          Stream.of(thrown, new Throwable())
              .flatMap(part -> Stream.of(part.getStackTrace()))
              .toArray(StackTraceElement[]::new));
      throw PrivateAccess.rethrow(thrown);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The classes whose initialisers the calling thread is in. No other thread can use them yet. */
  public static List<Class<?>> initialising() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames
                    .filter(frame -> frame.getMethodName().equals("<clinit>"))
                    .<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                    .toList());
  }

  /** Starts work that only saves others time, so that nothing waits for it or minds if it fails. */
  public static void meanwhile(Runnable work) {
    LARGE.execute(new FutureTask<>(work, true));
  }

  /** Polls until a condition holds or the time is up, and says which. It keeps an interrupt. */
  public static boolean holdsWithin(long nanos, BooleanSupplier condition) {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      for (long pause = pauseAfter(0); !condition.getAsBoolean(); pause = pauseAfter(pause)) {
        long left = nanos - (System.nanoTime() - start);
        if (left <= 0) {
          return false;
        }
        LockSupport.parkNanos(Math.min(pause, left));
        interrupted |= Thread.interrupted();
      }
      return true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The nanoseconds until the next poll, given those before the last one, or 0. */
  public static long pauseAfter(long pause) {
    return Math.min(Math.max(FIRST_PAUSE, 2 * pause), LONGEST_PAUSE);
  }
}
